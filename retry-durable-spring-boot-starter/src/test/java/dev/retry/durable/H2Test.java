package dev.retry.durable;

import dev.retry.durable.fixture.Db;

class H2Test extends OnAnyDatabase {
  @Override
  Db database() {
    return Db.h2();
  }
}
