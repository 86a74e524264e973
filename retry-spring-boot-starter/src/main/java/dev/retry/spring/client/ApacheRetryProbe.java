package dev.retry.spring.client;

import dev.retry.spring.config.Logs;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.http.client.AbstractClientHttpRequestFactoryWrapper;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/**
 * Warns at start-up if a {@code RestClient} or {@code RestTemplate} runs on an Apache client that
 * retries by itself. Spring picks Apache HttpClient 5 as soon as it is on the class path, and the
 * AWS SDK puts it there, so users get that retry without having asked for it.
 *
 * <p>The probe looks at the clients that the application has made, so every cure ends the warning.
 * Neither library shows a client's settings, so the probe reads private fields.
 */
@SuppressWarnings("removal") // Applications use RestTemplate although Spring has deprecated it.
public final class ApacheRetryProbe implements BeanFactoryAware, SmartInitializingSingleton {

  private static final String BOOT_BUILDER = "restClientBuilder";

  /** Boot 4 makes the clients of {@code @ImportHttpServices} in this bean. */
  private static final String BOOT_INTERFACE_CLIENTS = "httpServiceProxyRegistry";

  private static final int NAMES_SHOWN = 5;

  private static final String WARNING =
      """
      The HTTP clients of these beans run on Apache HttpClient 5, which retries by itself: %s. \
      It sends a request again after a 429, a 503 or some I/O errors, so 3 attempts make 6 requests, \
      and it sleeps for a Retry-After, even one above max-retry-after. For Spring Boot's \
      RestClient.Builder, declare the bean ClientHttpRequestFactoryBuilder.httpComponents()\
      .withHttpClientCustomizer(HttpClientBuilder::disableAutomaticRetries). Give a client that you \
      build yourself the request factory new HttpComponentsClientHttpRequestFactory(\
      HttpClients.custom().disableAutomaticRetries().build()).""";

  private @Nullable ConfigurableListableBeanFactory beanFactory;

  @Override
  public void setBeanFactory(BeanFactory beanFactory) {
    this.beanFactory = (ConfigurableListableBeanFactory) beanFactory;
  }

  @Override
  public void afterSingletonsInstantiated() {
    List<String> names;
    try {
      names = List.copyOf(beansWithRetryingClients(Objects.requireNonNull(beanFactory)));
    } catch (RuntimeException | LinkageError closed) {
      // A module or a native image may refuse the reflection, and that must not stop start-up.
      Logs.RETRY.debug("Cannot tell whether Apache HttpClient 5 retries by itself", closed);
      return;
    }
    if (!names.isEmpty()) {
      String shown = String.join(", ", names.subList(0, Math.min(names.size(), NAMES_SHOWN)));
      int more = names.size() - NAMES_SHOWN;
      Logs.RETRY.warn(WARNING.formatted(more > 0 ? shown + " and " + more + " more" : shown));
    }
  }

  private static Set<String> beansWithRetryingClients(ConfigurableListableBeanFactory beans) {
    Set<String> found = new TreeSet<>();
    Set<String> withHiddenClients = new TreeSet<>(List.of(beans.getDependentBeans(BOOT_BUILDER)));
    if (beans.containsSingleton(BOOT_INTERFACE_CLIENTS)) {
      withHiddenClients.add(BOOT_INTERFACE_CLIENTS);
    }
    for (String name : beans.getSingletonNames()) {
      for (Object client : clientsOf(beans.getSingleton(name))) {
        withHiddenClients.remove(name);
        if (retriesByItself(client)) {
          found.add(name);
        }
      }
    }
    // These beans keep their clients out of sight, so a new client of Boot's stands in for them.
    if (!withHiddenClients.isEmpty()
        && beans.containsBean(BOOT_BUILDER)
        && beans.getBean(BOOT_BUILDER) instanceof RestClient.Builder builder
        && retriesByItself(builder.build())) {
      found.addAll(withHiddenClients);
    }
    return found;
  }

  /** Returns the bean if it is a client, and otherwise the clients in its fields. */
  private static List<Object> clientsOf(@Nullable Object bean) {
    // Boot's own beans, such as TestRestTemplate, make none of the application's calls.
    if (bean == null || bean.getClass().getName().startsWith("org.springframework.boot.")) {
      return List.of();
    }
    Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
    if (isClient(target.getClass())) {
      return List.of(target);
    }
    List<Object> clients = new ArrayList<>();
    ReflectionUtils.doWithFields(
        target.getClass(),
        field -> {
          Object client = valueOf(field, target);
          if (client != null) {
            clients.add(client);
          }
        },
        field -> isClient(field.getType()));
    return clients;
  }

  private static boolean isClient(Class<?> type) {
    return RestClient.class.isAssignableFrom(type) || RestTemplate.class.isAssignableFrom(type);
  }

  /** A retry strategy that the user has set is a choice, so only Apache's default one counts. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean retriesByItself(Object client) {
    Object factory =
        client instanceof RestTemplate template
            ? template.getRequestFactory()
            : field(client, "clientRequestFactory");
    while (factory instanceof AbstractClientHttpRequestFactoryWrapper wrapper) {
      factory = wrapper.getDelegate();
    }
    if (!(factory instanceof HttpComponentsClientHttpRequestFactory apache)) {
      return false;
    }
    Object step = field(apache.getHttpClient(), "execChain");
    for (; step != null; step = field(step, "next")) {
      Object strategy = field(field(step, "handler"), "retryStrategy");
      if (strategy == DefaultHttpRequestRetryStrategy.INSTANCE) {
        return true;
      }
    }
    return false;
  }

  /** Returns null if the owner is null or has no such field. */
  private static @Nullable Object field(@Nullable Object owner, String name) {
    if (owner == null) {
      return null;
    }
    Field field = ReflectionUtils.findField(owner.getClass(), name);
    return field == null ? null : valueOf(field, owner);
  }

  private static @Nullable Object valueOf(Field field, Object owner) {
    ReflectionUtils.makeAccessible(field);
    return ReflectionUtils.getField(field, owner);
  }
}
