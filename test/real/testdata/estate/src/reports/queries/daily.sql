select day, sum(cents) from orders group by day;
