package dev.retry.spring.guide;

import dev.retry.spring.Retryable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Seats {

  private final JdbcTemplate jdbc;

  public Seats(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  @Retryable(strategy = "seats", retryOn = ConcurrencyFailureException.class)
  @Transactional(isolation = Isolation.SERIALIZABLE)
  public void book(int flight) {
    int free = jdbc.queryForObject("select free from flight where id = ?", int.class, flight);
    if (free == 0) {
      throw new IllegalStateException("The flight is full.");
    }
    jdbc.update("update flight set free = ? where id = ?", free - 1, flight);
  }
}
