package dev.retry.durable.handle;

import dev.retry.durable.fixture.Db;

class HandleOnH2Test extends HandleOnAnyDatabase {
  @Override
  Db database() {
    return Db.h2();
  }
}
