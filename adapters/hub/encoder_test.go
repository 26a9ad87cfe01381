package hub_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sbox/ports"
)

const pooling = "1_Pooling/config.json"

func (m *mock) expectEncoder(source string, optional ...string) ports.ModelFolder {
	m.Helper()
	folder, err := m.client().Encoder(m.Context(), source)
	m.must(err)
	m.expectFiles(folder, append(optional, "config.json", "tokenizer.json", weights)...)
	return folder
}

func (m *mock) expectSilence() {
	m.Helper()
	if requests := m.takeRequests(); requests != nil {
		m.Errorf("the hub was asked %q", requests)
	}
}

func TestEncoderAsksOnceForWhatAModelMayHave(t *testing.T) {
	for _, direct := range []bool{false, true} {
		for _, optional := range [][]string{nil, {"modules.json", pooling, "sentence_bert_config.json", "tokenizer_config.json"}} {
			m := newMock(t)
			m.direct = direct
			for _, name := range optional {
				m.files[name] = []byte(name)
			}
			folder := m.expectEncoder(model, optional...)
			m.takeRequests()
			m.expectEncoder(model, optional...)
			m.expectEncoder(folder.Path, optional...)
			m.expectSilence()
		}
	}
}

func TestEncoderCompletesAModelThatWasCachedWithoutItsPooling(t *testing.T) {
	m := newMock(t)
	m.files[pooling] = []byte(`{"pooling_mode": "cls"}`)
	m.expectModel(model)
	m.env["HF_HUB_OFFLINE"] = "1"
	if _, err := m.client().Encoder(t.Context(), model); err == nil {
		t.Error("offline, the model was taken to have no pooling")
	}
	delete(m.env, "HF_HUB_OFFLINE")
	m.takeRequests()
	folder := m.expectEncoder(model, pooling)
	if requests := m.takeRequests(); slices.Contains(requests, "GET "+weights) {
		t.Errorf("the weights were downloaded again: %q", requests)
	}
	m.must(os.WriteFile(filepath.Join(folder.Path, pooling), []byte("{}"), 0o600))
	m.expectEncoder(model, pooling)
}

func TestEncoderBelievesPythonsListOfFiles(t *testing.T) {
	m := newMock(t)
	m.expectModel(model)
	m.must(os.Mkdir(m.path("trees"), 0o700))
	list := func(name string) {
		m.must(os.WriteFile(m.path("trees", commit+".json"), []byte(`{"format_version": 1, "files": {"`+name+`": {}}}`), 0o600))
	}
	list("config.json")
	m.takeRequests()
	m.expectEncoder(model)
	m.expectSilence()

	m.files["modules.json"] = []byte("[]")
	list("modules.json")
	m.expectEncoder(model, "modules.json")
}

func TestEncoderNeedsTokenizerJSON(t *testing.T) {
	m := newMock(t)
	delete(m.files, "tokenizer.json")
	_, err := m.client().Encoder(t.Context(), model)
	m.expectFailure(err, "tokenizer.json", "save_pretrained")
	if !errors.Is(err, ports.ErrNotFound) {
		t.Errorf("the error %q is not ErrNotFound", err)
	}
}
