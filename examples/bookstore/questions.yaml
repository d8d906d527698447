# Questions about the shop in data/. They and their gold are model-labelled.
# Where a question has two fair readings, or_sql accepts the second.
today: 2026-01-15
cases:
  # Counts and totals
  - question: how many customers do we have
    kind: count
    sql: SELECT count(*) FROM customers
  - question: How many orders were cancelled?
    kind: count
    sql: SELECT count(*) FROM orders WHERE status = 'cancelled'
  - question: number of different customers who have placed an order
    kind: count
    sql: SELECT count(DISTINCT customer_id) FROM orders
  - question: how many hardcovers cost more than $30
    kind: count
    sql: SELECT count(*) FROM books WHERE format = 'Hardcover' AND price > 30
  - question: total copies sold, not counting cancelled orders
    kind: total
    sql: SELECT sum(quantity) FROM order_items i JOIN orders o ON o.id = i.order_id WHERE status <> 'cancelled'
  - question: total revenue after discounts
    kind: total
    sql: SELECT sum(quantity * unit_price * (1 - discount)) FROM order_items
    or_sql:
      - SELECT sum(quantity * unit_price * (1 - discount)) FROM order_items i JOIN orders o ON o.id = i.order_id WHERE status <> 'cancelled'
  - question: how much did we give away in discounts?
    hint: A discount is a fraction of the line's price. Count every order.
    kind: total
    sql: SELECT sum(quantity * unit_price * discount) FROM order_items
  - question: average price of a paperback
    kind: average
    sql: SELECT avg(price) FROM books WHERE format = 'Paperback'
  - question: what's the median book price
    kind: average
    sql: SELECT median(price::DOUBLE) FROM books
  - question: average order value before discounts
    kind: average
    sql: SELECT avg(value) FROM (SELECT sum(quantity * unit_price) AS value FROM order_items GROUP BY order_id)
  - question: on average, how many copies are there in an order?
    kind: average
    sql: SELECT sum(quantity) / count(DISTINCT order_id) FROM order_items

  # Lists and look-ups
  - question: list the poetry books
    kind: list
    sql: SELECT title FROM books WHERE genre = 'Poetry'
  - question: title and price of every ebook, cheapest first
    kind: list
    sql: SELECT title, price FROM books WHERE format = 'Ebook' ORDER BY price
    ordered: true
  - question: customers in montreal
    kind: list
    sql: SELECT name FROM customers WHERE city = 'Montréal'
  - question: how many pages is The Last Tram to Andromeda?
    kind: list
    sql: SELECT pages FROM books WHERE title = 'The Last Tram to Andromeda'
  - question: mystery or fantasy titles under $12
    kind: list
    sql: SELECT title FROM books WHERE genre IN ('Mystery', 'Fantasy') AND price < 12

  # Breakdowns
  - question: orders by channel
    kind: breakdown
    sql: SELECT channel, count(*) FROM orders GROUP BY ALL
  - question: average price per genre
    kind: breakdown
    sql: SELECT genre, avg(price) FROM books GROUP BY ALL
  - question: break down the number of orders by status and channel
    kind: breakdown
    sql: SELECT status, channel, count(*) FROM orders GROUP BY ALL
  - question: how many customers in each country, largest first
    kind: breakdown
    sql: SELECT country, count(*) AS customers FROM customers GROUP BY ALL ORDER BY customers DESC
    ordered: true

  # Joins
  - question: copies sold by genre
    kind: join
    sql: SELECT genre, sum(quantity) FROM order_items i JOIN books b ON b.id = i.book_id GROUP BY ALL
    or_sql:
      - SELECT genre, sum(quantity) FROM order_items i JOIN books b ON b.id = i.book_id JOIN orders o ON o.id = i.order_id WHERE status <> 'cancelled' GROUP BY ALL
  - question: revenue from delivered orders by customer country
    kind: join
    sql: >
      SELECT country, sum(quantity * unit_price * (1 - discount))
      FROM order_items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id
      WHERE status = 'delivered' GROUP BY ALL
    or_sql:
      - >
        SELECT country, sum(quantity * unit_price)
        FROM order_items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id
        WHERE status = 'delivered' GROUP BY ALL
  - question: how many orders came from customers in Germany
    kind: join
    sql: SELECT count(*) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE country = 'Germany'
  - question: how many orders included a cooking book
    kind: join
    sql: SELECT count(DISTINCT order_id) FROM order_items i JOIN books b ON b.id = i.book_id WHERE genre = 'Cooking'
  - question: books by authors from the United Kingdom
    kind: join
    sql: SELECT title FROM books b JOIN authors a ON a.id = b.author_id WHERE country = 'United Kingdom'
  - question: how many customers have bought something by Kazuo Papercrane?
    kind: join
    sql: >
      SELECT count(DISTINCT customer_id)
      FROM orders o JOIN order_items i ON i.order_id = o.id JOIN books b ON b.id = i.book_id JOIN authors a ON a.id = b.author_id
      WHERE a.name = 'Kazuo Papercrane'
    or_sql:
      - >
        SELECT count(DISTINCT customer_id)
        FROM orders o JOIN order_items i ON i.order_id = o.id JOIN books b ON b.id = i.book_id JOIN authors a ON a.id = b.author_id
        WHERE a.name = 'Kazuo Papercrane' AND status <> 'cancelled'

  # Names in place of ids
  - question: who wrote The Selkie Audit?
    kind: names
    sql: SELECT a.name FROM books b JOIN authors a ON a.id = b.author_id WHERE title = 'The Selkie Audit'
  - question: number of books per author
    kind: names
    sql: SELECT a.name, count(*) FROM books b JOIN authors a ON a.id = b.author_id GROUP BY ALL
    or_sql:
      - SELECT a.name, count(b.id) FROM authors a LEFT JOIN books b ON a.id = b.author_id GROUP BY ALL
  - question: who placed order 1200
    kind: names
    sql: SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = 1200
  - question: which books were in order 1001?
    kind: names
    sql: SELECT title FROM order_items i JOIN books b ON b.id = i.book_id WHERE order_id = 1001
  - question: customers with more than 15 orders
    kind: names
    sql: SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.id, c.name HAVING count(*) > 15

  # Missing values
  - question: how many customers have no email address
    kind: nulls
    sql: SELECT count(*) FROM customers WHERE email IS NULL
  - question: which books are missing a page count?
    kind: nulls
    sql: SELECT title FROM books WHERE pages IS NULL
  - question: authors whose birth year is unknown
    kind: nulls
    sql: SELECT name FROM authors WHERE birth_year IS NULL
  - question: average number of pages by format
    kind: nulls
    sql: SELECT format, avg(pages) FROM books GROUP BY ALL
  - question: how many orders have no shipped date
    kind: nulls
    sql: SELECT count(*) FROM orders WHERE shipped_date IS NULL
  - question: how many customers are not in London
    hint: Count those with no city too.
    kind: nulls
    sql: SELECT count(*) FROM customers WHERE city IS DISTINCT FROM 'London'

  # What never happened
  - question: how many customers have never ordered
    kind: never
    sql: SELECT count(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)
  - question: which books have never sold?
    kind: never
    sql: SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM order_items)
  - question: authors with no books
    kind: never
    sql: SELECT name FROM authors WHERE id NOT IN (SELECT author_id FROM books)
  - question: customers who ordered in 2024 but not in 2025
    kind: never
    sql: >
      SELECT name FROM customers
      WHERE id IN (SELECT customer_id FROM orders WHERE year(order_date) = 2024)
        AND id NOT IN (SELECT customer_id FROM orders WHERE year(order_date) = 2025)

  # Dates
  - question: how many orders did we get last month
    kind: dates
    sql: SELECT count(*) FROM orders WHERE order_date BETWEEN '2025-12-01' AND '2025-12-31'
  - question: monthly order count for 2025
    kind: dates
    sql: SELECT date_trunc('month', order_date), count(*) FROM orders WHERE year(order_date) = 2025 GROUP BY ALL
    or_sql:
      - SELECT month(order_date), count(*) FROM orders WHERE year(order_date) = 2025 GROUP BY ALL
      - SELECT strftime(order_date, '%Y-%m'), count(*) FROM orders WHERE year(order_date) = 2025 GROUP BY ALL
  - question: new customers per year
    kind: dates
    sql: SELECT year(signup_date), count(*) FROM customers GROUP BY ALL
    or_sql:
      - SELECT date_trunc('year', signup_date), count(*) FROM customers GROUP BY ALL
  - question: number of web orders in Q4 2024
    kind: dates
    sql: SELECT count(*) FROM orders WHERE channel = 'web' AND order_date BETWEEN '2024-10-01' AND '2024-12-31'
  - question: when was our first order placed?
    kind: dates
    sql: SELECT min(order_date) FROM orders
  - question: average days between order date and shipped date
    kind: dates
    sql: SELECT avg(date_diff('day', order_date, shipped_date)) FROM orders
  - question: how many orders were placed between 1 March 2025 and 15 April 2025
    kind: dates
    sql: SELECT count(*) FROM orders WHERE order_date BETWEEN '2025-03-01' AND '2025-04-15'
  - question: which day of the week gets the most orders
    kind: dates
    sql: SELECT dayname(order_date) FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  - question: how many orders shipped in January 2025
    kind: dates
    sql: SELECT count(*) FROM orders WHERE shipped_date BETWEEN '2025-01-01' AND '2025-01-31'

  # Top N
  - question: top 5 books by copies sold
    kind: top_n
    sql: SELECT title, sum(quantity) AS copies FROM order_items i JOIN books b ON b.id = i.book_id GROUP BY ALL ORDER BY copies DESC LIMIT 5
    or_sql:
      - >
        SELECT title, sum(quantity) AS copies
        FROM order_items i JOIN books b ON b.id = i.book_id JOIN orders o ON o.id = i.order_id
        WHERE status <> 'cancelled' GROUP BY ALL ORDER BY copies DESC LIMIT 5
    ordered: true
  - question: our 3 biggest customers by spend after discounts
    kind: top_n
    sql: >
      SELECT c.name FROM order_items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id
      GROUP BY c.id, c.name ORDER BY sum(quantity * unit_price * (1 - discount)) DESC LIMIT 3
    or_sql:
      - >
        SELECT c.name FROM order_items i JOIN orders o ON o.id = i.order_id JOIN customers c ON c.id = o.customer_id
        WHERE status <> 'cancelled' GROUP BY c.id, c.name ORDER BY sum(quantity * unit_price * (1 - discount)) DESC LIMIT 3
    ordered: true
  - question: which author sold the most copies in 2025?
    kind: top_n
    sql: >
      SELECT a.name
      FROM orders o JOIN order_items i ON i.order_id = o.id JOIN books b ON b.id = i.book_id JOIN authors a ON a.id = b.author_id
      WHERE year(order_date) = 2025 GROUP BY 1 ORDER BY sum(quantity) DESC LIMIT 1
  - question: the longest book
    kind: top_n
    sql: SELECT title FROM books WHERE pages IS NOT NULL ORDER BY pages DESC LIMIT 1
  - question: cheapest book in each format
    kind: top_n
    sql: SELECT format, title FROM books QUALIFY rank() OVER (PARTITION BY format ORDER BY price) = 1
  - question: who is our oldest author
    kind: top_n
    sql: SELECT name FROM authors WHERE birth_year IS NOT NULL ORDER BY birth_year LIMIT 1

  # Ties at the cut
  - question: what is the most expensive book?
    kind: ties
    sql: SELECT title FROM books ORDER BY price DESC LIMIT 1
  - question: 2 cheapest paperbacks
    kind: ties
    sql: SELECT title FROM books WHERE format = 'Paperback' ORDER BY price LIMIT 2
    ordered: true
  - question: top 3 authors by number of books
    kind: ties
    sql: SELECT a.name FROM books b JOIN authors a ON a.id = b.author_id GROUP BY 1 ORDER BY count(*) DESC LIMIT 3
    ordered: true
  - question: the 2 most recently published books
    kind: ties
    sql: SELECT title FROM books ORDER BY published_year DESC LIMIT 2
  - question: which genre has the fewest titles
    kind: ties
    sql: SELECT genre FROM books GROUP BY 1 ORDER BY count(*) LIMIT 1

  # Percentages
  - question: what percentage of orders were cancelled?
    kind: percent
    sql: SELECT 100 * avg((status = 'cancelled')::INT) FROM orders
    or_sql:
      - SELECT avg((status = 'cancelled')::INT) FROM orders
      - SELECT round(100 * avg((status = 'cancelled')::INT), 2) FROM orders
    checks: [8.3%]
  - question: share of orders by channel
    kind: percent
    sql: SELECT channel, 100 * count(*) / sum(count(*)) OVER () FROM orders GROUP BY 1
    or_sql:
      - SELECT channel, count(*) / sum(count(*)) OVER () FROM orders GROUP BY 1
      - SELECT channel, round(100 * count(*) / sum(count(*)) OVER (), 2) FROM orders GROUP BY 1
  - question: what percent of customers are in Canada
    kind: percent
    sql: SELECT 100 * avg((country = 'Canada')::INT) FROM customers
    or_sql:
      - SELECT avg((country = 'Canada')::INT) FROM customers
      - SELECT round(100 * avg((country = 'Canada')::INT), 2) FROM customers
  - question: what share of order items had a discount
    kind: percent
    sql: SELECT 100 * avg((discount > 0)::INT) FROM order_items
    or_sql:
      - SELECT avg((discount > 0)::INT) FROM order_items
      - SELECT round(100 * avg((discount > 0)::INT), 2) FROM order_items
  - question: by what percentage did the number of orders grow from 2024 to 2025?
    kind: percent
    sql: SELECT 100 * (count_if(year(order_date) = 2025) / count_if(year(order_date) = 2024) - 1) FROM orders
    or_sql:
      - SELECT count_if(year(order_date) = 2025) / count_if(year(order_date) = 2024) - 1 FROM orders
      - SELECT round(100 * (count_if(year(order_date) = 2025) / count_if(year(order_date) = 2024) - 1), 2) FROM orders
  - question: return rate by channel
    hint: The return rate is the share of all orders whose status is returned.
    kind: percent
    sql: SELECT channel, 100 * avg((status = 'returned')::INT) FROM orders GROUP BY 1
    or_sql:
      - SELECT channel, avg((status = 'returned')::INT) FROM orders GROUP BY 1
      - SELECT channel, round(100 * avg((status = 'returned')::INT), 2) FROM orders GROUP BY 1

  # Answers of 0
  - question: how many books cost more than $50?
    kind: zero
    sql: SELECT count(*) FROM books WHERE price > 50
    checks: [0]
  - question: how many books has Rosalind Endpaper written
    kind: zero
    sql: SELECT count(*) FROM books b JOIN authors a ON a.id = b.author_id WHERE a.name = 'Rosalind Endpaper'
    checks: [0]
  - question: how many copies of The Great Turnip Embargo have we sold?
    kind: zero
    sql: SELECT coalesce(sum(quantity), 0) FROM order_items i JOIN books b ON b.id = i.book_id WHERE title = 'The Great Turnip Embargo'
    checks: [0]
  - question: number of history ebooks
    kind: zero
    sql: SELECT count(*) FROM books WHERE genre = 'History' AND format = 'Ebook'
    checks: [0]
  - question: how many orders from 2024 are still pending
    kind: zero
    sql: SELECT count(*) FROM orders WHERE status = 'pending' AND year(order_date) = 2024
    checks: [0]

  # Against an aggregate
  - question: books priced above the average
    kind: compare
    sql: SELECT title FROM books WHERE price > (SELECT avg(price) FROM books)
  - question: genres with an average price over $20
    kind: compare
    sql: SELECT genre FROM books GROUP BY 1 HAVING avg(price) > 20
