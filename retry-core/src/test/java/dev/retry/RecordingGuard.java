package dev.retry;

import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A guard that remembers what it was told, and forbids a retry once it has seen a commit. */
final class RecordingGuard implements Guard, Guard.Watch {

  final List<String> heard = new CopyOnWriteArrayList<>();
  volatile boolean committed;

  Retry watching(Retry.Builder builder) {
    return Fixture.with(builder, policy -> policy.guard = this);
  }

  @Override
  public Watch watch(Channel channel) {
    return this;
  }

  @Override
  public void enter() {
    heard.add("enter");
  }

  @Override
  public void exit() {
    heard.add("exit");
  }

  @Override
  public Watch keep() {
    heard.add("keep");
    return this;
  }

  @Override
  public boolean forbids(Throwable failure, AfterCommit afterCommit) {
    return committed;
  }

  @Override
  public void retrying() {
    heard.add("retrying");
  }
}
