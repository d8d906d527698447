# The right answer to each example in docs/questions.md, on the bookstore's data. The queries are model-labelled.
today: 2024-11-15
cases:
  - question: how many customers ordered in March 2024
    sql: SELECT count(DISTINCT customer_id) FROM orders WHERE strftime(order_date, '%Y-%m') = '2024-03'
  - question: median price
    sql: SELECT median(price::DOUBLE) FROM books
  - question: 90th percentile of pages
    sql: SELECT quantile_cont(pages, 0.9) FROM books
  - question: title and price of poetry books, cheapest first
    sql: SELECT title, price FROM books WHERE genre = 'Poetry' ORDER BY price
    ordered: true
  - question: what genres are there
    sql: SELECT DISTINCT genre FROM books
  - question: average price by genre and format
    sql: SELECT genre, format, avg(price) FROM books GROUP BY ALL
  - question: orders per channel
    sql: SELECT channel, count(*) FROM orders GROUP BY ALL
  - question: top 5 customers by revenue
    sql: >
      SELECT name, sum(unit_price * quantity) AS revenue FROM order_items JOIN orders ON orders.id = order_id
      JOIN customers ON customers.id = customer_id GROUP BY customers.id, name ORDER BY revenue DESC LIMIT 5
    ordered: true
  - question: second most expensive book
    sql: SELECT title FROM books QUALIFY dense_rank() OVER (ORDER BY price DESC) = 2
    or_sql: # two books share the highest price, and so the first two places
      - SELECT title FROM books QUALIFY price = max(price) OVER ()
  - question: best 3 books in each genre by units sold
    sql: >
      SELECT genre, title, sum(quantity) FROM order_items JOIN books ON books.id = book_id GROUP BY genre, title
      QUALIFY rank() OVER (PARTITION BY genre ORDER BY sum(quantity) DESC) <= 3
  - question: books over 400 pages under $30
    sql: SELECT title FROM books WHERE pages > 400 AND price < 30
  - question: orders that are not shipped
    sql: SELECT id FROM orders WHERE shipped_date IS NULL
    or_sql: [SELECT id FROM orders WHERE status <> 'shipped']
  - question: titles containing "winter"
    sql: SELECT title FROM books WHERE title ILIKE '%winter%'
  - question: weekly orders in Q3 2024
    sql: SELECT date_trunc('week', order_date), count(*) FROM orders WHERE order_date BETWEEN '2024-07-01' AND '2024-09-30' GROUP BY ALL
  - question: revenue since June 2024
    sql: SELECT sum(unit_price * quantity) FROM order_items JOIN orders ON id = order_id WHERE order_date >= '2024-06-01'
  - question: revenue last month
    sql: SELECT sum(unit_price * quantity) FROM order_items JOIN orders ON id = order_id WHERE strftime(order_date, '%Y-%m') = '2024-10'
  - question: revenue by customer country
    sql: >
      SELECT country, sum(unit_price * quantity) FROM order_items JOIN orders ON orders.id = order_id
      JOIN customers ON customers.id = customer_id GROUP BY ALL
  - question: books by spanish authors
    sql: SELECT title FROM books JOIN authors ON authors.id = author_id WHERE country = 'Spain'
  - question: customers with more than 5 orders
    sql: SELECT name FROM customers WHERE id IN (SELECT customer_id FROM orders GROUP BY ALL HAVING count(*) > 5)
  - question: books never sold
    sql: SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM order_items)
  - question: customers who bought both fiction and poetry
    sql: >
      SELECT name FROM customers WHERE id IN (
        SELECT customer_id FROM order_items JOIN orders ON orders.id = order_id JOIN books ON books.id = book_id
        WHERE genre IN ('Fiction', 'Poetry') GROUP BY ALL HAVING count(DISTINCT genre) = 2)
  - question: books priced above average
    sql: SELECT title FROM books QUALIFY price > avg(price) OVER ()
  - question: books priced above the average for their genre
    sql: SELECT title FROM books QUALIFY price > avg(price) OVER (PARTITION BY genre)
  - question: share of revenue by genre
    sql: >
      SELECT genre, 100 * sum(unit_price * quantity) / sum(sum(unit_price * quantity)) OVER ()
      FROM order_items JOIN books ON id = book_id GROUP BY genre
  - question: what percent of orders were cancelled
    sql: SELECT 100 * avg((status = 'cancelled')::INT) FROM orders
  - question: web vs store revenue
    sql: SELECT channel, sum(unit_price * quantity) FROM order_items JOIN orders ON id = order_id WHERE channel IN ('web', 'store') GROUP BY ALL
  - question: cancelled rate by channel
    sql: SELECT channel, 100 * avg((status = 'cancelled')::INT) FROM orders GROUP BY ALL
  - question: ratio of web to store orders
    sql: SELECT count_if(channel = 'web') / count_if(channel = 'store') FROM orders
  - question: how many more web than phone orders
    sql: SELECT count_if(channel = 'web') - count_if(channel = 'phone') FROM orders
  - question: revenue growth month over month
    sql: >
      SELECT month, 100 * (revenue / lag(revenue) OVER (ORDER BY month) - 1) FROM (
        SELECT date_trunc('month', order_date) AS month, sum(unit_price * quantity) AS revenue
        FROM order_items JOIN orders ON id = order_id GROUP BY ALL)
  - question: running total of revenue by month
    sql: >
      SELECT date_trunc('month', order_date) AS month, sum(sum(unit_price * quantity)) OVER (ORDER BY month)
      FROM order_items JOIN orders ON id = order_id GROUP BY month
  - question: average order value by quarter
    sql: >
      SELECT date_trunc('quarter', order_date), sum(unit_price * quantity) / count(DISTINCT order_id)
      FROM order_items JOIN orders ON id = order_id GROUP BY ALL
  - question: what tables are there
    checks: [authors, books, customers, order_items, orders]
  - question: columns in orders
    checks: [customer_id, order_date, shipped_date, status, channel]
  - question: what can I ask
    checks: [{any: [books, orders, customers]}]
  - question: average revenue of top 5 customers
    sql: >
      SELECT avg(revenue) FROM (
        SELECT sum(unit_price * quantity) AS revenue FROM order_items JOIN orders ON id = order_id GROUP BY customer_id ORDER BY 1 DESC LIMIT 5)
  - question: number of customers by number of orders
    sql: SELECT n, count(*) FROM (SELECT (SELECT count(*) FROM orders WHERE customer_id = c.id) AS n FROM customers c) GROUP BY n
  - question: books by pages in bins of 100
    sql: SELECT count(*) FROM books GROUP BY pages // 100
  - question: correlation between pages and price
    sql: SELECT corr(pages, price) FROM books
  - question: 3 month rolling average of orders
    sql: SELECT date_trunc('month', order_date) AS month, avg(count(*)) OVER (ORDER BY month ROWS 2 PRECEDING) FROM orders GROUP BY month
