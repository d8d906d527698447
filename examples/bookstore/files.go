package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"time"
)

const firstOrderID = 1001

type file struct {
	name    string
	records [][]string // the header comes first
}

func newFile(name string, header ...string) file { return file{name, [][]string{header}} }

func (f *file) add(cells ...string) { f.records = append(f.records, cells) }

func (f *file) csv() ([]byte, error) {
	var content bytes.Buffer
	err := csv.NewWriter(&content).WriteAll(f.records)
	return content.Bytes(), err
}

func (s *shop) files() []file {
	return []file{authorsFile(), booksFile(), s.customersFile(), s.ordersFile(), s.itemsFile()}
}

func authorsFile() file {
	f := newFile("authors.csv", "id", "name", "country", "birth_year")
	for i, a := range authors {
		f.add(whole(i+1), a.name, a.country, whole(a.born))
	}
	return f
}

func booksFile() file {
	f := newFile("books.csv", "id", "title", "author_id", "genre", "format", "price", "pages", "published_year")
	for i, b := range books {
		f.add(whole(i+1), b.title, whole(b.author), b.genre, b.format, hundredths(b.cents), whole(b.pages), whole(b.year))
	}
	return f
}

func (s *shop) customersFile() file {
	f := newFile("customers.csv", "id", "name", "email", "city", "country", "signup_date")
	for i, c := range s.customers {
		f.add(whole(i+1), c.name, c.email, c.city, c.country, date(c.joined))
	}
	return f
}

func (s *shop) ordersFile() file {
	f := newFile("orders.csv", "id", "customer_id", "order_date", "shipped_date", "status", "channel")
	for i, o := range s.orders {
		f.add(whole(firstOrderID+i), whole(o.customer), date(o.placed), date(o.shipped), o.status, o.channel)
	}
	return f
}

func (s *shop) itemsFile() file {
	f := newFile("order_items.csv", "order_id", "book_id", "quantity", "unit_price", "discount")
	for i, o := range s.orders {
		for _, line := range o.items {
			f.add(whole(firstOrderID+i), whole(line.book), whole(line.quantity), hundredths(line.cents), hundredths(line.percentOff))
		}
	}
	return f
}

// whole leaves the cell empty for 0, which stands for a missing value.
func whole(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func hundredths(n int) string { return fmt.Sprintf("%d.%02d", n/100, n%100) }

func date(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}
