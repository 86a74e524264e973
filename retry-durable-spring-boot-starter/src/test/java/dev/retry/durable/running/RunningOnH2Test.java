package dev.retry.durable.running;

import dev.retry.durable.fixture.Db;

class RunningOnH2Test extends RunningOnAnyDatabase {
  @Override
  Db database() {
    return Db.h2();
  }

  @Override
  String vendor() {
    return "h2";
  }
}
