package dev.retry.spring.transaction;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.internal.policy.Causes;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import jakarta.persistence.EntityManagerFactory;
import java.net.URI;
import java.sql.SQLException;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.web.util.UriComponentsBuilder;

/** A schema of its own, with accounts and bookings, behind a pool. */
final class Database implements AutoCloseable {

  static final String POSTGRES_URL = "RETRY_TEST_POSTGRES_URL";
  static final String MARIADB_URL = "RETRY_TEST_MARIADB_URL";

  private final String schema = "retry_" + UUID.randomUUID().toString().replace("-", "");
  private final HikariDataSource pool = new HikariDataSource();
  private final URI server;
  private EntityManagerFactory entityManagers;

  /** Null unless the connections go through one. */
  final Relay relay;

  private Database(String url, String settings, boolean relayed) {
    server = URI.create(url.substring("jdbc:".length()));
    relay = relayed ? new Relay(server) : null;
    pool.setJdbcUrl(relayed ? url.replace(server.getRawAuthority(), relay.address()) : url);
    // A connection opened in the background would take the cut that a test asks of the relay.
    pool.setMinimumIdle(0);
    if (isMariaDb()) {
      pool.addDataSourceProperty("allowMultiQueries", "true");
    }
    String use = isMariaDb() ? "use " + schema : "set schema '" + schema + "'";
    pool.setConnectionInitSql(
        "create schema if not exists " + schema + "; " + use + "; " + settings);
    jdbc()
        .execute(
            """
            create table account (id int primary key, balance int not null, version int not null);
            create table booking (id int not null)
            """);
  }

  static Database h2() {
    return new Database("jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE", "", false);
  }

  static Database postgres() {
    return postgres(false);
  }

  static Database postgres(boolean relayed) {
    return new Database(
        System.getenv(POSTGRES_URL),
        "set deadlock_timeout = 5; set synchronous_commit = off",
        relayed);
  }

  static Database mariaDb() {
    return new Database(System.getenv(MARIADB_URL), "set innodb_lock_wait_timeout = 60", true);
  }

  boolean isMariaDb() {
    return server.getScheme().equals("mariadb");
  }

  /** The same schema of a relayed server, through R2DBC. */
  ConnectionFactory connections() {
    var given = UriComponentsBuilder.fromUri(server).build().getQueryParams();
    String login =
        given.getFirst("user")
            + (given.containsKey("password") ? ":" + given.getFirst("password") : "");
    String place = isMariaDb() ? "/" + schema : server.getPath() + "?schema=" + schema;
    return ConnectionFactories.get(
        "r2dbc:" + server.getScheme() + "://" + login + "@" + relay.address() + place);
  }

  /** Makes this connection give up on a lock at once. */
  String impatience() {
    return isMariaDb() ? "set innodb_lock_wait_timeout = 0" : "set lock_timeout = 20";
  }

  static String sqlState(Throwable failure) {
    return ((SQLException) Causes.first(failure, SQLException.class::isInstance)).getSQLState();
  }

  DataSource dataSource() {
    return pool;
  }

  JdbcTemplate jdbc() {
    return new JdbcTemplate(pool);
  }

  EntityManagerFactory entityManagers() {
    if (entityManagers == null) {
      var factory = new LocalContainerEntityManagerFactoryBean();
      factory.setDataSource(pool);
      factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
      factory.setManagedTypes(PersistenceManagedTypes.of(Account.class.getName()));
      factory.afterPropertiesSet();
      entityManagers = factory.getObject();
    }
    return entityManagers;
  }

  /** Leaves no booking, and accounts 1 to 4 with 100 in each. */
  void reset() {
    jdbc()
        .execute(
            """
            delete from booking;
            delete from account;
            insert into account values (1, 100, 0), (2, 100, 0), (3, 100, 0), (4, 100, 0)
            """);
  }

  @Override
  public void close() {
    try (relay;
        pool) {
      if (entityManagers != null) {
        entityManagers.close();
      }
      jdbc().execute("drop schema " + schema + (isMariaDb() ? "" : " cascade"));
    }
  }
}
