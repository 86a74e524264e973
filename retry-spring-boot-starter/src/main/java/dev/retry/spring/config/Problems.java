package dev.retry.spring.config;

import java.util.LinkedHashSet;
import java.util.Set;

/** Collects mistakes in the set-up, so that one failed start shows all of them. */
public final class Problems {

  private final Set<String> all = new LinkedHashSet<>();

  /** Adds a mistake. Both texts are whole sentences, and the first one names the place. */
  public void add(String what, String cure) {
    all.add(what + "\n" + cure);
  }

  public void addAll(Problems others) {
    all.addAll(others.all);
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  public void throwIfAny() {
    if (!isEmpty()) {
      throw new RetrySetupException(report());
    }
  }

  public String report() {
    var report = new StringBuilder("The retry set-up has ");
    report.append(all.size() == 1 ? "a problem:" : all.size() + " problems:");
    int number = 0;
    for (String problem : all) {
      String label = ++number + ". ";
      report.append("\n\n").append(label);
      report.append(problem.replace("\n", "\n" + " ".repeat(label.length())));
    }
    return report.toString();
  }
}
