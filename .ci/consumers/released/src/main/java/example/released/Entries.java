package example.released;

import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** Runs for each attempt only because {@code retry.advice-order} is lower than its order. */
@Aspect
@Order(10)
@Component
class Entries {
  int count;

  @Before("execution(* example.released.Remote.thirdTime())")
  void enter() {
    count++;
  }
}
