package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const (
	customerCount = 120
	orderCount    = 640
)

// The shop's records cover two whole years.
var (
	firstDay = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	lastDay  = time.Date(2025, time.December, 31, 0, 0, 0, 0, time.UTC)
)

// monthWeights makes the weeks before Christmas the busiest.
var monthWeights = [12]int{6, 5, 6, 6, 6, 7, 7, 6, 7, 8, 11, 14}

type customer struct {
	name, email string
	place
	joined  time.Time
	loyalty int // how often they order, against the others; 0 is never
}

type order struct {
	customer        int
	placed, shipped time.Time // shipped is zero until it has left the shop
	status, channel string
	items           []item
}

type item struct{ book, quantity, cents, percentOff int }

type shop struct {
	random    *rand.Rand
	customers []customer
	orders    []order
}

func newShop(seed uint64) *shop {
	s := &shop{random: rand.New(rand.NewPCG(seed, 0))}
	names := s.random.Perm(len(givenNames) * len(familyNames))
	for _, n := range names[:customerCount] {
		s.customers = append(s.customers, s.newCustomer(givenNames[n%len(givenNames)], familyNames[n/len(givenNames)]))
	}
	slices.SortStableFunc(s.customers, func(a, b customer) int { return a.joined.Compare(b.joined) })
	for range orderCount {
		s.orders = append(s.orders, s.newOrder())
	}
	slices.SortStableFunc(s.orders, func(a, b order) int { return a.placed.Compare(b.placed) })
	return s
}

func (s *shop) newCustomer(given, family string) customer {
	c := customer{
		name:    given + " " + family,
		email:   strings.ToLower(given+"."+family) + "@example.com",
		place:   places[s.random.IntN(len(places))],
		joined:  firstDay.AddDate(0, 0, s.random.IntN(1050)-365),
		loyalty: []int{0, 1, 3, 8}[s.weighted([]int{10, 40, 38, 12})],
	}
	if s.chance(12) {
		c.email = ""
	}
	if s.chance(6) {
		c.city = ""
	}
	return c
}

func (s *shop) newOrder() order {
	o := order{placed: s.orderDay(), channel: []string{"web", "store", "phone"}[s.weighted([]int{60, 32, 8})]}
	o.customer = s.buyer(o.placed)
	o.status, o.shipped = s.fulfil(o.placed)
	for count := 1 + s.weighted([]int{48, 30, 15, 7}); len(o.items) < count; {
		next := s.newItem(o.placed)
		if !slices.ContainsFunc(o.items, func(i item) bool { return i.book == next.book }) {
			o.items = append(o.items, next)
		}
	}
	return o
}

func (s *shop) orderDay() time.Time {
	month := firstDay.AddDate(s.weighted([]int{43, 57}), s.weighted(monthWeights[:]), 0)
	return month.AddDate(0, 0, s.random.IntN(month.AddDate(0, 1, -1).Day()))
}

// buyer picks among the customers who had joined by that day.
func (s *shop) buyer(day time.Time) int {
	var weights []int
	for _, c := range s.customers {
		if !c.joined.After(day) {
			weights = append(weights, c.loyalty)
		}
	}
	return 1 + s.weighted(weights)
}

func (s *shop) fulfil(placed time.Time) (status string, shipped time.Time) {
	shipped = placed.AddDate(0, 0, 1+s.weighted([]int{30, 30, 18, 10, 6, 4, 2}))
	switch {
	case s.chance(7):
		return "cancelled", time.Time{}
	case shipped.After(lastDay):
		return "pending", time.Time{}
	case shipped.AddDate(0, 0, 7).After(lastDay):
		return "shipped", shipped
	case s.chance(4):
		return "returned", shipped
	default:
		return "delivered", shipped
	}
}

func (s *shop) newItem(day time.Time) item {
	appeal := make([]int, len(books))
	for i, b := range books {
		appeal[i] = b.appeal
	}
	chosen := s.weighted(appeal)
	i := item{book: chosen + 1, quantity: 1 + s.weighted([]int{78, 15, 5, 2}), cents: books[chosen].cents}
	if s.chance(15) || day.Month() == time.November && s.chance(50) {
		i.percentOff = []int{10, 15, 25}[s.weighted([]int{5, 3, 2})]
	}
	return i
}

func (s *shop) chance(percent int) bool { return s.random.IntN(100) < percent }

// weighted draws an index in proportion to its weight.
func (s *shop) weighted(weights []int) int {
	total := 0
	for _, w := range weights {
		total += w
	}
	i := 0
	for left := s.random.IntN(total); left >= weights[i]; i++ {
		left -= weights[i]
	}
	return i
}
