package dev.retry.migrate.write;

import java.util.List;

/**
 * The fixed code that goes into the generated configuration class, and the imports that it may
 * need.
 */
final class GeneratedMethods {

  /** The methods that the beans may call. A class gets only those that it needs. */
  static final List<String> METHODS =
      List.of(
          """
          /** Returns a random wait from the shortest up to, but not including, the longest. */
          private static Duration uniformWait(long shortest, long longest) {
            long least = Math.max(1, shortest);
            return Duration.ofMillis(
                longest > least ? ThreadLocalRandom.current().nextLong(least, longest) : least);
          }
          """,
          """
          /** Multiplies the wait after each attempt. A random wait lies between this one and the next. */
          private static Duration growingWait(
              int attempt, long first, double multiplier, long longest, boolean random) {
            double factor = Math.max(1, multiplier);
            double wait = Math.max(1, first) * Math.pow(factor, attempt - 1);
            if (random) {
              wait *= 1 + ThreadLocalRandom.current().nextDouble() * (factor - 1);
            }
            return Duration.ofMillis((long) Math.min(wait, longest));
          }
          """,
          """
          /** A cap counts only if it is above the first wait. Otherwise waits grow to 30 seconds. */
          private static long longestWait(long first, long cap) {
            return cap > first ? cap : 30_000;
          }
          """,
          """
          /** The outermost failure that one of the lists covers decides, by its nearest listed class. */
          private static boolean isRetried(
              Throwable failure, List<Class<?>> retried, List<Class<?>> notRetried) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
              for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
                if (notRetried.contains(type) || retried.contains(type)) {
                  return !notRetried.contains(type);
                }
              }
            }
            return false;
          }
          """,
          """
          /** Tells the named listeners of spring-retry, or else all, about one strategy's calls. */
          private static dev.retry.RetryListener forwardToSpringRetry(
              String strategy, ListableBeanFactory factory, List<String> names) {
            return new dev.retry.RetryListener() {
              @Override
              public void onFailure(FailedAttempt failed) {
                if (failed.name().equals(strategy)) {
                  if (failed.attempt() == 1) {
                    open(failed.method());
                  }
                  RetryContext context = context(failed.method(), failed.attempt(), failed.failure());
                  inReverse().forEach(listener -> listener.onError(context, null, failed.failure()));
                }
              }

              @Override
              public void onFinish(FinishedCall call) {
                if (call.name().equals(strategy)) {
                  int failures = call.attempts() - (call.failure() == null ? 1 : 0);
                  if (failures == 0) {
                    open(call.method());
                  }
                  RetryContext context = context(call.method(), failures, call.failure());
                  if (call.failure() == null) {
                    inReverse().forEach(listener -> listener.onSuccess(context, null, null));
                  }
                  inReverse().forEach(listener -> listener.close(context, null, call.failure()));
                }
              }

              private void open(String method) {
                listeners().forEach(listener -> listener.open(context(method, 0, null), null));
              }

              private List<RetryListener> listeners() {
                return names.isEmpty()
                    ? factory.getBeanProvider(RetryListener.class).orderedStream().toList()
                    : names.stream().map(name -> factory.getBean(name, RetryListener.class)).toList();
              }

              private List<RetryListener> inReverse() {
                List<RetryListener> reversed = new ArrayList<>(listeners());
                Collections.reverse(reversed);
                return reversed;
              }

              private RetryContext context(String method, int failures, Throwable last) {
                RetryContextSupport context =
                    new RetryContextSupport(null) {
                      @Override
                      public int getRetryCount() {
                        return failures;
                      }
                    };
                context.setAttribute(RetryContext.NAME, method);
                context.registerThrowable(last);
                return context;
              }
            };
          }
          """,
          """
          /** Evaluates SpEL when a call needs it, so the beans that it names may be created later. */
          private <T> T evaluate(String expression, Object root, Class<T> type) {
            StandardEvaluationContext context = new StandardEvaluationContext(root);
            context.setBeanResolver(new BeanFactoryResolver(beans));
            ParserContext form = expression.contains("#{") ? ParserContext.TEMPLATE_EXPRESSION : null;
            return new SpelExpressionParser()
                .parseExpression(beans.resolveEmbeddedValue(expression), form)
                .getValue(context, type);
          }
          """);

  static final List<String> IMPORTS =
      List.of(
          "dev.retry.FailedAttempt",
          "dev.retry.FinishedCall",
          "dev.retry.Strategy",
          "java.util.ArrayList",
          "java.util.Collections",
          "org.springframework.beans.factory.ListableBeanFactory",
          "org.springframework.retry.RetryContext",
          "org.springframework.retry.RetryListener",
          "org.springframework.retry.context.RetryContextSupport",
          "dev.retry.spring.RetryCustomizer",
          "java.time.Duration",
          "java.util.List",
          "java.util.concurrent.ThreadLocalRandom",
          "org.springframework.beans.factory.config.ConfigurableBeanFactory",
          "org.springframework.context.annotation.Bean",
          "org.springframework.context.annotation.Configuration",
          "org.springframework.context.expression.BeanFactoryResolver",
          "org.springframework.expression.ParserContext",
          "org.springframework.expression.spel.standard.SpelExpressionParser",
          "org.springframework.expression.spel.support.StandardEvaluationContext");

  private GeneratedMethods() {}
}
