package dev.retry.spring.client;

import com.mongodb.MongoException;

/** Spring Data reports a write conflict as a violated constraint; only the label tells it apart. */
final class MongoLabels {

  private MongoLabels() {}

  static boolean isTransient(Throwable link) {
    return link instanceof MongoException mongo
        && mongo.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL);
  }
}
