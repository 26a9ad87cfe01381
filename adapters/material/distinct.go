package material

import "reflect"

// distinct keeps one value for each id, in order.
type distinct[T any] struct {
	values []T
	lines  []int
	index  map[string]int
}

func newDistinct[T any](size int) distinct[T] {
	return distinct[T]{values: make([]T, 0, size), index: make(map[string]int, size)}
}

// add drops a repeat, and notes an id that is taken by something else.
func (d *distinct[T]) add(id string, value T, line int, found *problems) {
	switch i, taken := d.index[id]; {
	case id == "":
	case !taken:
		d.index[id] = len(d.values)
		d.values, d.lines = append(d.values, value), append(d.lines, line)
	case !reflect.DeepEqual(d.values[i], value):
		found.add(line, "the id %s is on line %d too, with different content; give each row its own id", excerpt(id), d.lines[i])
	}
}
