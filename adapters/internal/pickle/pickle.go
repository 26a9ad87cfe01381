// Package pickle reads Python's pickles as data. It calls nothing that a pickle names, refuses
// any name that is not allowed, and allocates no more than in proportion to its input.
package pickle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A value is nil, a bool, an int64, a float64, a string, or one of the types below.
type (
	// Bytes are Python's, and also an integer that is too large for an int64.
	Bytes string
	// A Name is a class or a function, as "module.name".
	Name string
	// A Tuple is Python's.
	Tuple []any
	// A Persistent is the id of something that is kept outside the pickle.
	Persistent struct{ ID any }
)

// An Object is a dict, a list, a set, or what a call of Class with Arguments would give. It may hold itself.
type Object struct {
	Class     Name
	Arguments Tuple
	State     any
	// Keys go with Values, and are nil in a list or a set.
	Keys, Values []any
}

// Get returns the value under a key of a dict, or else of an object's state. It is nil if there is none.
func Get(value any, key string) any {
	for range 2 {
		o, ok := value.(*Object)
		if !ok {
			break
		}
		if i := slices.IndexFunc(o.Keys, func(k any) bool { text, ok := k.(string); return ok && text == key }); i >= 0 {
			return o.Values[i]
		}
		value = o.State
	}
	return nil
}

type machine struct {
	data    string
	allowed []Name
	stack   []any
	marks   []int
	memo    map[uint64]any
	err     error
}

// Read returns the value of a pickle of protocol 2 to 5.
func Read(data []byte, allowed ...Name) (any, error) {
	m := &machine{data: string(data), allowed: allowed, memo: map[uint64]any{}}
	for m.err == nil {
		op := m.number(1)
		if op == '.' {
			return m.pop(), m.err
		}
		if !m.literal(byte(op)) && !m.container(byte(op)) && !m.reference(byte(op)) {
			m.fail(fmt.Errorf("the pickle has the operation %#02x, which is not supported", op))
		}
	}
	return nil, m.err
}

var errMalformed = errors.New("the pickle is cut short or malformed")

func (m *machine) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *machine) take(n uint64) (text string) {
	if n > uint64(len(m.data)) {
		m.fail(errMalformed)
		return ""
	}
	text, m.data = m.data[:n], m.data[n:]
	return text
}

func (m *machine) number(size uint64) uint64 {
	var bytes [8]byte
	copy(bytes[:], m.take(size))
	return binary.LittleEndian.Uint64(bytes[:])
}

func (m *machine) line() string {
	return strings.TrimSuffix(m.take(uint64(strings.IndexByte(m.data, '\n')+1)), "\n")
}

func (m *machine) push(value any) { m.stack = append(m.stack, value) }

// last takes the top n values off.
func (m *machine) last(n int) Tuple {
	if n < 0 || n > len(m.stack) {
		m.fail(errMalformed)
		return make(Tuple, max(0, min(n, 3)))
	}
	values := slices.Clone(m.stack[len(m.stack)-n:])
	m.stack = m.stack[:len(m.stack)-n]
	return values
}

func (m *machine) pop() any { return m.last(1)[0] }

func (m *machine) top() any {
	value := m.pop()
	m.push(value)
	return value
}

func (m *machine) marked() Tuple {
	if len(m.marks) == 0 {
		return m.last(-1)
	}
	mark := m.marks[len(m.marks)-1]
	m.marks = m.marks[:len(m.marks)-1]
	return m.last(len(m.stack) - mark)
}

func as[T any](m *machine, value any) T {
	typed, ok := value.(T)
	if !ok {
		m.fail(errMalformed)
	}
	return typed
}

func (m *machine) literal(op byte) bool {
	switch op {
	case 'N':
		m.push(nil)
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		m.push(op == 0x88)
	case 'K':
		m.push(int64(m.number(1)))
	case 'M':
		m.push(int64(m.number(2)))
	case 'J':
		m.push(int64(int32(m.number(4))))
	case 0x8a: // LONG1
		if n := m.number(1); n > 8 {
			m.push(Bytes(m.take(n)))
		} else {
			m.push(int64(m.number(n)<<(64-8*n)) >> (64 - 8*n))
		}
	case 'G':
		m.push(math.Float64frombits(binary.BigEndian.Uint64(binary.LittleEndian.AppendUint64(nil, m.number(8)))))
	case 0x8c, 'X', 0x8d: // the three sizes of BINUNICODE
		m.push(m.take(m.number(map[byte]uint64{0x8c: 1, 'X': 4, 0x8d: 8}[op])))
	case 'C', 'B', 0x8e: // the three sizes of BINBYTES
		m.push(Bytes(m.take(m.number(map[byte]uint64{'C': 1, 'B': 4, 0x8e: 8}[op]))))
	default:
		return false
	}
	return true
}

func (m *machine) container(op byte) bool {
	switch op {
	case '(':
		m.marks = append(m.marks, len(m.stack))
	case '}', ']', 0x8f: // an empty dict, list or set
		m.push(&Object{})
	case ')':
		m.push(Tuple{})
	case 0x85, 0x86, 0x87: // TUPLE1 to TUPLE3
		m.push(m.last(int(op - 0x84)))
	case 't':
		m.push(m.marked())
	case 'a':
		m.fill(m.last(1), false)
	case 'e', 0x90: // APPENDS, ADDITEMS
		m.fill(m.marked(), false)
	case 's':
		m.fill(m.last(2), true)
	case 'u':
		m.fill(m.marked(), true)
	default:
		return false
	}
	return true
}

// fill adds items to the object on top. An object is a dict or a list, and never both.
func (m *machine) fill(items Tuple, paired bool) {
	o := as[*Object](m, m.top())
	if o == nil || paired && (len(items)%2 != 0 || len(o.Keys) != len(o.Values)) || !paired && len(o.Keys) > 0 {
		m.fail(errMalformed)
		return
	}
	for i, item := range items {
		if paired && i%2 == 0 {
			o.Keys = append(o.Keys, item)
		} else {
			o.Values = append(o.Values, item)
		}
	}
}

func (m *machine) reference(op byte) bool {
	switch op {
	case 0x80: // PROTO
		m.take(1)
	case 0x95: // FRAME
		m.take(8)
	case 'q', 'r':
		m.memo[m.number(map[byte]uint64{'q': 1, 'r': 4}[op])] = m.top()
	case 0x94: // MEMOIZE
		m.memo[uint64(len(m.memo))] = m.top()
	case 'h', 'j':
		value, ok := m.memo[m.number(map[byte]uint64{'h': 1, 'j': 4}[op])]
		if m.push(value); !ok {
			m.fail(errMalformed)
		}
	case 'c':
		m.name(m.line(), m.line())
	case 0x93: // STACK_GLOBAL
		parts := m.last(2)
		m.name(as[string](m, parts[0]), as[string](m, parts[1]))
	case 'R', 0x81: // REDUCE, NEWOBJ
		call := m.last(2)
		m.push(&Object{Class: as[Name](m, call[0]), Arguments: as[Tuple](m, call[1])})
	case 'b':
		if state, o := m.pop(), as[*Object](m, m.top()); o != nil {
			o.State = state
		}
	case 'Q':
		m.push(Persistent{m.pop()})
	default:
		return false
	}
	return true
}

func (m *machine) name(module, member string) {
	name := Name(module + "." + member)
	if m.push(name); !slices.Contains(m.allowed, name) {
		m.fail(fmt.Errorf("the pickle names %.80q, which is not on the list of what may be read", name))
	}
}
