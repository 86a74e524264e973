package dev.retry.spring.transaction;

import dev.retry.spring.Retryable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** The first example of docs/reference/transactions.md. */
class Bank {

  private final JdbcTemplate jdbc;

  Bank(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  @Retryable("transfers")
  @Transactional(isolation = Isolation.SERIALIZABLE)
  public void transfer(int id, int from, int to, int amount) {
    setBalance(from, balance(from) - amount);
    setBalance(to, balance(to) + amount);
    jdbc.update("insert into booking values (?)", id);
  }

  private int balance(int account) {
    return jdbc.queryForObject("select balance from account where id = ?", int.class, account);
  }

  private void setBalance(int account, int balance) {
    jdbc.update("update account set balance = ? where id = ?", balance, account);
  }
}
