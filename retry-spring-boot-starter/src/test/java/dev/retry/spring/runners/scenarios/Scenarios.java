package dev.retry.spring.runners.scenarios;

import dev.retry.spring.runners.App;
import java.util.function.Consumer;
import org.springframework.context.support.GenericApplicationContext;

/** Rules that are written once and checked through several runners. */
public interface Scenarios {

  /** Shared: three attempts, 1 s and 2 s apart on a virtual clock; a budget; an hour's limit. */
  App app();

  /** A new application on the real clock, with no budget or time limit. */
  App open(Consumer<GenericApplicationContext> setUp);
}
