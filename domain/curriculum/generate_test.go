package curriculum_test

import (
	"fmt"
	"slices"
	"testing"

	"sbox/domain/curriculum"
)

func TestStrangersAreInNoLesson(t *testing.T) {
	names := curriculum.NewLibrary(1).Strangers("exam", 3)
	text := fmt.Sprintf("The color of %s is red. %s has six legs. The height of Mount %s is great.", names[0], names[1], names[2])
	_, library := made(t, 1, curriculum.Recipe{Name: "c", Lessons: []curriculum.Lesson{lesson("a", text)}})
	for _, name := range library.Strangers("exam", 3) {
		if slices.Contains(names, name) {
			t.Errorf("%s is no stranger", name)
		}
	}
}
