package example.shop;

import example.clients.Remote;
import java.io.IOException;
import lombok.AllArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

@Slf4j
@Service
@AllArgsConstructor
public class Refunds {

  private final JdbcTemplate jdbc;

  @Retryable(retryFor = IOException.class, backoff = @Backoff(2))
  public String refund(Remote remote) throws Exception {
    return remote.call();
  }

  @Recover
  @Transactional
  public String note(IOException failure, Remote remote) {
    log.warn("The refund has failed", failure);
    jdbc.execute("select 1");
    return "in a transaction: " + TransactionSynchronizationManager.isActualTransactionActive();
  }
}
