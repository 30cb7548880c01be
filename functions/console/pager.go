package console

import "strconv"

// pager describes one page of a long list.
type pager struct {
	First, Last, Total int
	Previous, Next     string
}

func paginate[T any](v *visit, items []T, size int) ([]T, pager) {
	return paginateByCost(v, items, size, func(T) int { return 1 })
}

// paginateByCost fills each page up to a budget, and with at least one item.
func paginateByCost[T any](v *visit, items []T, budget int, cost func(T) int) ([]T, pager) {
	starts := pageStarts(items, budget, cost)
	pages := len(starts) - 1
	number, _ := strconv.Atoi(v.r.Form.Get("page")) // Anything else is the first page.
	number = max(1, min(number, pages))
	start, end := starts[number-1], starts[number]
	p := pager{First: start + 1, Last: end, Total: len(items)}
	if number > 1 {
		p.Previous = v.with("page", strconv.Itoa(number-1))
	}
	if number < pages {
		p.Next = v.with("page", strconv.Itoa(number+1))
	}
	return items[start:end], p
}

// pageStarts ends with the number of items.
func pageStarts[T any](items []T, budget int, cost func(T) int) []int {
	starts, spent := []int{0}, 0
	for i, item := range items {
		if spent += cost(item); spent > budget && i > starts[len(starts)-1] {
			starts, spent = append(starts, i), cost(item)
		}
	}
	return append(starts, len(items))
}
