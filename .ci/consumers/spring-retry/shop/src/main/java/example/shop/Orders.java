package example.shop;

import example.clients.Remote;
import lombok.RequiredArgsConstructor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
@RequiredArgsConstructor
@Retryable(backoff = @Backoff(2))
public class Orders {

  private final JdbcTemplate jdbc;

  public String place(Remote remote) throws Exception {
    jdbc.execute("select 1");
    return remote.call();
  }
}
