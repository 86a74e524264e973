package dev.retry.spring.strategy;

import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.time.Shutdown;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.read.PropertyScanner;
import dev.retry.spring.config.read.RawProperty;
import dev.retry.spring.config.read.SettingsReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.Assert;

/**
 * Holds every strategy that has a name. A {@code Strategy} bean is fetched only when its name is
 * first asked for.
 */
public final class StrategyRegistry {

  private final Environment environment;
  private final @Nullable ClassLoader classes;
  private final Shutdown shutdown;
  private final StrategyBeans strategyBeans;
  private final UserBeans userBeans;
  private final FailureRules rules;
  private final RetryFactory factory;
  private final Map<String, NamedStrategy> byCanonicalName = new ConcurrentHashMap<>();
  private final SettingWarnings warnings = new SettingWarnings();
  private final List<RawProperty> writtenAtStart;
  private final Settings atStart;

  /**
   * This lock is held to change the settings, and to check a use against them. No call takes it.
   */
  private final Object lock = new Object();

  private volatile Settings settings;
  private boolean started;
  private boolean inUse;

  public StrategyRegistry(
      ConfigurableListableBeanFactory beans,
      Environment environment,
      Shutdown shutdown,
      FailureRules rules,
      Supplier<CallerContext> context) {
    this.environment = environment;
    this.rules = rules;
    this.classes = beans.getBeanClassLoader();
    this.shutdown = shutdown;
    this.strategyBeans = new StrategyBeans(beans);
    this.userBeans = new UserBeans(beans, environment);
    this.factory = new RetryFactory(userBeans, shutdown, rules, context);
    this.writtenAtStart = PropertyScanner.read(environment, strategyBeans.names().values());
    this.atStart = new SettingsReader(strategyBeans.names(), classes, null).read(writtenAtStart);
    this.settings = atStart;
    warnings.update(
        atStart,
        List.of()); // Warn at once, because a misspelled key may be why start-up is about to fail.
  }

  /** The status of the response behind a failure, such as "503", or null. */
  public @Nullable String statusOf(Throwable failure) {
    return rules.statusOf(failure);
  }

  public void observeWith(CallObserver observer) {
    factory.observeWith(observer);
  }

  /** Returns the settings that are in force. */
  public Settings settings() {
    return settings;
  }

  /** Returns a new list of problems, which starts with the mistakes that concern every strategy. */
  public Problems problems() {
    var problems = new Problems();
    problems.addAll(strategyBeans.problems());
    problems.addAll(settings.problems());
    return problems;
  }

  /**
   * Returns the strategy of this name, or null if there is none. A blank name stands for the
   * defaults.
   */
  @SuppressWarnings("ReferenceEquality")
  public @Nullable NamedStrategy find(String name) {
    if (name.length() > Spelling.LONGEST) {
      return null;
    }
    String key = name.isBlank() ? Settings.DEFAULT : Spelling.canonical(name);
    while (true) {
      NamedStrategy known = byCanonicalName.get(key);
      Settings seen = settings;
      String declared = known == null ? seen.declared(key) : null;
      if (declared == null) {
        return known;
      }
      // This runs outside the lock, because making a bean may run a retried method.
      ResolvedStrategy first = ResolvedStrategy.of(declared, seen, strategyBeans);
      synchronized (lock) {
        if (seen == settings) {
          byCanonicalName.putIfAbsent(key, new NamedStrategy(this, factory, first));
        }
      }
    }
  }

  /** Returns the defaults, and then the other strategies in the order of their names. */
  public List<NamedStrategy> all() {
    return Stream.concat(Stream.of(Settings.DEFAULT), settings.names().stream())
        .map(this::find)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** Returns the cure for a name that no strategy has. */
  public String cureForUnknown(String name) {
    return settings.cureForUnknown(name);
  }

  /** Returns the strategy of this name, or throws {@link IllegalArgumentException}. */
  NamedStrategy get(String name) {
    Assert.notNull(name, "name must not be null");
    NamedStrategy named = find(name);
    if (named == null) {
      throw new IllegalArgumentException(
          "The strategy \"" + Spelling.brief(name) + "\" does not exist. " + cureForUnknown(name));
    }
    return named;
  }

  /**
   * Fetches the application's beans, checks every strategy and puts the settings in force. Call it
   * once all singletons exist.
   */
  public void started(Problems problems) {
    userBeans.fetch();
    List<NamedStrategy> all = all();
    synchronized (lock) {
      Problems found = problems();
      all.forEach(named -> named.check(named.resolved(), found));
      problems.addAll(found);
      started = true;
      if (found.isEmpty()) {
        // A retry that is in use already is built again, because a customizer may not have existed
        // before.
        all.forEach(named -> named.prepare(named.resolved(), parts()).run());
        factory.observer().inForce(all);
      }
    }
  }

  /**
   * Checks the entries that no method uses, and logs the warnings that depend on who uses a
   * strategy. Call it once all methods are known.
   */
  public void methodsAreKnown() {
    synchronized (lock) {
      var problems = new Problems();
      all().forEach(named -> named.checkIfUnused(named.resolved(), problems));
      problems.throwIfAny();
      inUse = true;
      logNews();
    }
  }

  void logNews() {
    warnings.update(settings, inUse ? all() : List.of());
  }

  Object lock() {
    return lock;
  }

  UserBeans.Parts parts() {
    return userBeans.parts();
  }

  EntryWaits waits(String name, Settings under) {
    return new EntryWaits(under.entry(name), strategyBeans.get(name));
  }

  Settings atStart() {
    return atStart;
  }

  List<RawProperty> writtenAtStart() {
    return writtenAtStart;
  }

  List<RawProperty> writtenNow() {
    return PropertyScanner.read(environment, strategyBeans.names().values());
  }

  /**
   * Returns what start-up would refuse in these settings. No retry is built, so no customizer runs.
   */
  Problems problemsOf(List<RawProperty> written) {
    Settings next = read(written);
    var unused = resolveAndCheck(next);
    return next.problems();
  }

  private Settings read(List<RawProperty> written) {
    return new SettingsReader(strategyBeans.names(), classes, atStart).read(written);
  }

  private Map<NamedStrategy, ResolvedStrategy> resolveAndCheck(Settings next) {
    Map<NamedStrategy, ResolvedStrategy> resolved = new LinkedHashMap<>();
    for (NamedStrategy named : all()) {
      resolved.put(named, ResolvedStrategy.of(named.name(), next, strategyBeans));
    }
    for (String name : next.names()) {
      if (settings.declared(name) == null) {
        ResolvedStrategy first = ResolvedStrategy.of(name, next, strategyBeans);
        resolved.put(new NamedStrategy(this, factory, first), first);
      }
    }
    resolved.forEach(
        (named, strategy) -> {
          named.check(strategy, next.problems());
          named.checkIfUnused(strategy, next.problems());
        });
    return resolved;
  }

  /**
   * Checks settings as start-up would, and returns the step that puts them in force. Hold the lock
   * from this call until that step has run.
   *
   * @throws IllegalArgumentException with the report, if the settings have mistakes
   */
  Runnable prepare(List<RawProperty> written) {
    Settings next = read(written);
    Map<NamedStrategy, ResolvedStrategy> resolved = resolveAndCheck(next);
    if (!next.problems().isEmpty()) {
      throw new IllegalArgumentException(next.problems().report());
    }
    UserBeans.Parts parts = parts();
    List<Runnable> steps = new ArrayList<>();
    resolved.forEach((named, strategy) -> steps.add(named.prepare(strategy, parts)));
    return () -> {
      steps.forEach(Runnable::run);
      resolved
          .keySet()
          .forEach(named -> byCanonicalName.put(Spelling.canonical(named.name()), named));
      settings = next;
      byCanonicalName.keySet().removeIf(name -> next.declared(name) == null);
      shutdown.settingsChanged();
      logNews();
      if (started) {
        factory.observer().inForce(all());
      }
    };
  }
}
