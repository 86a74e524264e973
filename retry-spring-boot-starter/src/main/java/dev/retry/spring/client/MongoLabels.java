package dev.retry.spring.client;

import com.mongodb.MongoException;

/**
 * Recognizes a write conflict in MongoDB. Spring Data reports it as a violated constraint, and only
 * the label on the driver's exception shows that a retry can succeed.
 */
final class MongoLabels {

  private MongoLabels() {}

  static boolean isTransient(Throwable exception) {
    return exception instanceof MongoException mongo
        && mongo.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL);
  }
}
