package dev.retry.durable.trial;

import dev.retry.durable.fixture.Db;
import java.sql.SQLException;
import org.h2.tools.Server;
import org.junit.jupiter.api.BeforeEach;

/** The other JVMs reach the test's in-memory database through H2's server, on loopback. */
class H2NeighbourTrialsTest extends NeighbourTrials {

  private Server server;

  @Override
  Db database() {
    return Db.h2();
  }

  @BeforeEach
  void serve() throws SQLException {
    server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    keep(server::stop);
  }

  @Override
  String url() {
    return db.url.replace("h2:mem:", "h2:tcp://127.0.0.1:" + server.getPort() + "/mem:");
  }
}
