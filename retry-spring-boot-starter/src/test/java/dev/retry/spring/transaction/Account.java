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

  @PreUpdate
  void refuseDebt() {
    if (balance < 0) {
      throw new ArithmeticException("overdrawn");
    }
  }
}
