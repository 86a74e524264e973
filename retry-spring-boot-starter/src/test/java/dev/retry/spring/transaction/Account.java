package dev.retry.spring.transaction;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PreUpdate;
import jakarta.persistence.Table;
import jakarta.persistence.Version;

@Entity
@Table(name = "account")
class Account {

  @Id int id;
  int balance;
  @Version Integer version;
  transient Runnable beforeUpdate = () -> {};

  @PreUpdate
  void refuseDebt() {
    beforeUpdate.run();
    if (balance < 0) {
      throw new ArithmeticException("overdrawn");
    }
  }
}
