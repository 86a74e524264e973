package dev.retry.spring.check;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.spring.Retryable;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.OverridingClassLoader;

/** A library's class may have a method for something that the application lacks. */
class AbsentClassTest {

  public static class Absent {}

  public static class Product {
    public void optional(Absent absent) {}
  }

  public static class RetriedProduct {
    @Retryable
    public void optional(Absent absent) {}
  }

  record Factory(Class<?> type) implements FactoryBean<Object> {
    @Override
    public Object getObject() throws ReflectiveOperationException {
      return type.getConstructor().newInstance();
    }

    @Override
    public Class<?> getObjectType() {
      return type;
    }
  }

  private static ApplicationContextRunner making(Class<?> product) throws ClassNotFoundException {
    var lacking =
        new OverridingClassLoader(AbsentClassTest.class.getClassLoader()) {
          @Override
          protected boolean isEligibleForOverriding(String name) {
            return name.equals(product.getName());
          }

          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(Absent.class.getName())) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    var factory = new Factory(lacking.loadClass(product.getName()));
    return app().withBean("product", Factory.class, () -> factory);
  }

  @Test
  void anUnrelatedProductStopsNothing() throws ClassNotFoundException {
    making(Product.class)
        .run(
            context ->
                assertThat(context.getBean("product").getClass().getName()).endsWith("$Product"));
  }

  @Test
  void aRetriedOneIsNotSilentlyLeftWithoutItsRetry() throws ClassNotFoundException {
    making(RetriedProduct.class)
        .run(
            context ->
                assertThatThrownBy(() -> context.getBean("product"))
                    .hasStackTraceContaining("Absent"));
  }
}
