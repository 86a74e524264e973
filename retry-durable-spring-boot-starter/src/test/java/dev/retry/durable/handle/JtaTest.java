package dev.retry.durable.handle;

import static org.assertj.core.api.Assertions.assertThat;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.internal.arjuna.objectstore.VolatileStore;
import com.arjuna.ats.jdbc.TransactionalDriver;
import com.arjuna.ats.jta.TransactionManager;
import com.arjuna.ats.jta.UserTransaction;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import dev.retry.durable.InOneApp;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Calls;
import java.util.Arrays;
import java.util.Properties;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Storing in a transaction of Narayana. */
@Tag("slow")
class JtaTest extends InOneApp {

  @BeforeAll
  static void keepNarayanaOffTheDiskAndTheNetwork() {
    arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
    arjPropertyManager
        .getCoreEnvironmentBean()
        .setProcessImplementation(() -> (int) ProcessHandle.current().pid());
    for (String store : Arrays.asList(null, "default", "communicationStore", "stateStore")) {
      BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, store)
          .setObjectStoreType(VolatileStore.class.getName());
    }
  }

  private void storeTwiceAndRollOneBack(DataSource source) {
    var manager =
        new JtaTransactionManager(
            UserTransaction.userTransaction(), TransactionManager.transactionManager());
    manager.afterPropertiesSet();
    app = Apps.start(source, script, Calls.class, manager, "retry.durable.threads=0");
    Calls calls = app.getBean(Calls.class);
    var transaction = new TransactionTemplate(manager);
    transaction.executeWithoutResult(
        status -> {
          calls.plain("rolled back");
          status.setRollbackOnly();
        });
    transaction.executeWithoutResult(status -> calls.plain("committed"));
  }

  @Test
  void aCallCommitsWithAnXaTransactionOrNotAtAll() {
    var xa = new JdbcDataSource();
    xa.setURL(db.url);
    var source =
        new SimpleDriverDataSource(new TransactionalDriver(), TransactionalDriver.arjunaDriver);
    var properties = new Properties();
    properties.put(TransactionalDriver.XADataSource, xa);
    properties.put(TransactionalDriver.poolConnections, "false");
    source.setConnectionProperties(properties);
    storeTwiceAndRollOneBack(source);
    assertThat(db.data()).singleElement().asString().contains("committed");
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aPoolThatDoesNotEnlistCommitsAtOnceWithAWarning() {
    pool.setAutoCommit(false);
    storeTwiceAndRollOneBack(pool);
    assertThat(db.rows()).isEqualTo(2);
    assertThat(warnings.all).singleElement().asString().contains("Calls.plain", "commits at once");
  }
}
