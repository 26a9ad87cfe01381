package episode

import "strings"

// chunkWords keeps a chunk within what an embedder reads well, and leaves a small
// model room for a question beside it.
const chunkWords = 72

// A Chunk is the sentences from From up to, and without, To. A sentence that is too
// long by itself has several, with Part counting from 1.
type Chunk struct {
	From int `json:"from"`
	To   int `json:"to"`
	Part int `json:"part,omitempty"`
}

// Cut returns the chunks of some sentences, or nil if they make just one.
func Cut(sentences []string) []Chunk {
	var chunks []Chunk
	size := chunkWords
	for i, sentence := range sentences {
		length := len(strings.Fields(sentence))
		switch size += length; {
		case length > chunkWords:
			for part := range (length + chunkWords - 1) / chunkWords {
				chunks = append(chunks, Chunk{i, i + 1, part + 1})
			}
		case size > chunkWords || len(chunks) == 0:
			chunks, size = append(chunks, Chunk{From: i, To: i + 1}), length
		default:
			chunks[len(chunks)-1].To++
		}
	}
	if len(chunks) == 1 {
		return nil
	}
	return chunks
}

// Text joins what is kept of the chunk's sentences, and takes its part of that.
func (c Chunk) Text(sentences []string) string {
	fields := strings.Fields(strings.Join(sentences, " "))
	if c.Part > 0 {
		fields = fields[min(len(fields), (c.Part-1)*chunkWords):min(len(fields), c.Part*chunkWords)]
	}
	return strings.Join(fields, " ")
}

// Pieces returns the episode's chunks, of which there is at least one.
func (e Episode) Pieces() []Chunk {
	if len(e.Chunks) == 0 {
		return []Chunk{{To: len(e.Facts)}}
	}
	return e.Chunks
}
