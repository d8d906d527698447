-- growers
FROM (VALUES (1, 'Fern & Sons', 'Netherlands'), (2, 'Løvtræ', 'Denmark'), (3, 'Idle Acres', 'United States')) t(id, name, country)
-- plants
FROM (VALUES
  (1, 'Blue Fescue', 'Grass', 4.50, 30, 1, 0), (2, 'Sea Holly', 'Perennial', 8.00, 60, 1, 0), (3, 'Japanese Maple', 'Tree', 45.00, 180, 2, 0),
  (4, 'Silver Birch', 'Tree', 30.00, 250, 2, 1), (5, 'Sea Thrift', 'Perennial', 5.00, 15, 1, 0), (6, 'Pampas', 'Grass', 12.00, 200, 1, 1)
) t(id, name, category, price, height_cm, grower_id, discontinued)
-- staff
FROM (VALUES (1, 'Ada', 'Moss', NULL, DATE '1970-05-01'), (2, 'Ben', 'Reed', 1, DATE '1990-02-11'), (3, 'Cleo', 'Reed', 1, DATE '1985-09-30')) t(id, first_name, last_name, reports_to, birth_date)
-- customers
FROM (VALUES
  (1, 'Zoë Hart', 'TX', 'Trade', 'zoe@example.org'), (2, 'Ivo Lund', 'OR', 'Retail', NULL), (3, 'Mia Cole', 'TX', 'Retail', 'mia@example.org'), (4, 'Ned Pike', 'NY', 'Retail', NULL)
) t(id, name, state, segment, email)
-- orders
FROM (VALUES
  (1, 1, 2, DATE '2023-01-02', DATE '2023-01-05', 6.00), (2, 1, 2, DATE '2023-07-15', DATE '2023-07-16', 9.00), (3, 2, 3, DATE '2023-12-30', DATE '2024-01-04', 6.00),
  (4, 1, 3, DATE '2024-01-20', DATE '2024-01-22', 12.00), (5, 3, 2, DATE '2024-02-03', DATE '2024-02-10', 3.00), (6, 3, 2, DATE '2024-02-25', NULL, 4.00)
) t(id, customer_id, staff_id, order_date, shipped_date, freight)
-- order_lines
FROM (VALUES
  (1, 1, 10, 4.00, 0.0), (1, 3, 1, 45.00, 0.1), (2, 2, 3, 8.00, 0.0), (3, 4, 2, 30.00, 0.0), (3, 3, 1, 40.00, 0.0),
  (4, 1, 20, 4.50, 0.2), (4, 2, 5, 8.00, 0.0), (5, 5, 4, 5.00, 0.0), (6, 3, 2, 45.00, 0.0)
) t(order_id, plant_id, quantity, unit_price, discount)
-- visits
FROM (VALUES
  ('V1', 'Oak Hall', 'Jan-2024', 40, 12), ('V1', 'Oak Hall', 'Jan-2024', -15, 3), ('V2', 'Elm Court', 'Feb-2024', -5, 8), ('V3', 'Oak Hall', 'Mar-2024', 20, 5)
) t(visit_id, garden, invoiced_month, profit, hours)
