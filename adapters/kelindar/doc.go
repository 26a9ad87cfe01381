// Package kelindar is a vector index that searches with github.com/kelindar/search.
// It keeps the same files and gives the same hits as package flat, so a box can
// switch between them. It holds each vector twice, and searches on one core.
//
// That module panics on import unless it finds libllama_go.so, which it does not
// ship, so the package is empty without the build tag kelindar. native/llama_go.c is
// that library, written over llama.cpp. On Linux, with a C compiler and micromamba:
//
//	source .ci/tools && need_kelindar
//	go build -tags kelindar ./cmd/sbox
//
// need_kelindar takes llama.cpp from conda-forge, builds the library in
// ~/.cache/sbox/kelindar/lib, and adds that folder to LD_LIBRARY_PATH, where the
// program needs it on every run. With another llama.cpp, installed under $P:
//
//	cc -O2 -shared -fPIC adapters/kelindar/native/llama_go.c -o libllama_go.so \
//		-I$P/include -L$P/lib -Wl,-rpath,$P/lib -lllama -lm
package kelindar
