package library_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// vecText writes numbers as Quartz prints a vector of them.
func vecText[T any](values []T) string {
	return "vec(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ") + ")"
}

func (s *script) sort() {
	for length := range 300 {
		keys, order := make([]any, length), make([]int, length)
		for i := range keys {
			keys[i], order[i] = s.pick(length%3, "a", "b", "c")+fmt.Sprint(i*(length%4)/50), i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a].(string), keys[b].(string)) })
		s.expect(vecText(order), "sort", keys...)
	}
}

// useMap lets a map of patterned keys grow and shrink in waves.
func (s *script) useMap() {
	values := map[uint64]string{}
	var order []uint64
	for step := range 20000 {
		key := s.Uint64N(200) << (12 * s.IntN(5))
		old, present := values[key]
		s.expect(cmp.Or(old, "none"), "get", key)
		if growing := step/2500%2 == 0; growing == (s.IntN(20) > 0) {
			if !present {
				order = append(order, key)
			}
			values[key] = fmt.Sprint(step)
			s.expect(len(values), "insert", key, step)
		} else {
			delete(values, key)
			order = slices.DeleteFunc(order, func(other uint64) bool { return other == key })
			s.expect(present, "remove", key)
		}
		if step%200 == 0 {
			s.expect(vecText(order), "keys")
		}
	}
}
