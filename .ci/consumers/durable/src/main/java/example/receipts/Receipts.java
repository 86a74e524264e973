package example.receipts;

import static java.util.concurrent.TimeUnit.MINUTES;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Has H2 and no set-up. It throws unless a call is stored, fails once and then succeeds. */
@SpringBootApplication
public class Receipts {

  public static void main(String[] args) throws Exception {
    try (var context = SpringApplication.run(Receipts.class, args)) {
      Mailer mailer = context.getBean(Mailer.class);
      JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
      TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
      transaction.executeWithoutResult(
          status -> {
            mailer.sendReceipt("order-1");
            Assert.state(jdbc.queryForList("select 1 from retry_calls").size() == 1, "not stored");
          });
      String sent = mailer.sent().get(1, MINUTES);
      Assert.state(sent.equals("order-1 at attempt 2"), "sent " + sent);
    }
  }
}
