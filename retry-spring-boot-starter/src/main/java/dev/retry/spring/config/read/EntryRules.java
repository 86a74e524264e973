package dev.retry.spring.config.read;

import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.Statuses;
import dev.retry.spring.config.WaitType;
import dev.retry.spring.config.WrittenValue;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Predicate;

/** Refuses keys that are valid alone, but useless or contradictory where they stand. */
record EntryRules(Settings settings) {

  void check() {
    WrittenValue pointcut = settings.defaults().own("pointcut");
    if (pointcut != null) {
      refuse(
          pointcut,
          "would be inherited by every strategy",
          "Move it to an entry under retry.strategies.");
    }
    for (Entry entry : settings.allEntries()) {
      new FailureFilters(entry).check(settings.problems());
      checkStatuses(entry);
      // "type: never" is the switch for an incident, so it must work whatever else is written.
      if (entry.values().type() != WaitType.NEVER && !entry.isFaulty()) {
        checkWaits(entry);
        checkNeeds(entry);
        checkCap(entry);
      }
    }
  }

  private void checkStatuses(Entry entry) {
    WrittenValue listed = entry.own("retry-on-status");
    try {
      if (listed != null) {
        var unused = Statuses.parse(entry.values().retryOnStatus());
      }
    } catch (IllegalArgumentException bad) {
      settings
          .problems()
          .add(Objects.requireNonNull(listed).cannotBe(""), String.valueOf(bad.getMessage()));
    }
  }

  private void checkWaits(Entry entry) {
    if (hasBean(entry)) {
      checkWait(entry, "type");
    }
    for (String key : WaitType.EXPONENTIAL.keys()) {
      checkWait(entry, key);
    }
  }

  private void checkWait(Entry entry, String key) {
    WrittenValue setting = entry.own(key);
    if (setting == null
        || isUsed(
            entry,
            key,
            user ->
                shapesWaits(key, user) || (!hasBean(user) && isOverruled(setting, user, "type")))) {
      return;
    }
    if (hasBean(entry)) {
      refuse(
          setting,
          "has no effect: the Strategy bean of that name supplies the waits",
          "Remove the key, or the bean.");
    } else {
      refuse(
          setting,
          "has no effect on the type " + Settings.shown(entry.values().type()),
          "Remove the key, or change " + entry.property("type") + ".");
    }
  }

  private void checkNeeds(Entry entry) {
    for (SettingKey key : SettingKey.OF_ENTRY.values()) {
      SettingKey needed = key.needs();
      WrittenValue setting = needed == null ? null : entry.own(key.name());
      if (needed != null
          && setting != null
          && !isUsed(
              entry,
              key.name(),
              user ->
                  needed.valueIn(user.values()) != null
                      || isOverruled(setting, user, needed.name()))) {
        refuse(
            setting,
            "has no effect without a " + needed.name(),
            "Add "
                + entry.property(needed.name())
                + ", such as "
                + (needed.name().equals("budget") ? "10%." : "50%."));
      }
    }
  }

  /**
   * Whether any entry needs this key. A key of the defaults may exist only for the entries that
   * inherit it.
   */
  private boolean isUsed(Entry writer, String key, Predicate<Entry> needsIt) {
    for (Entry user : settings.allEntries()) {
      boolean takesIt =
          user.equals(writer) || (writer.equals(user.defaults()) && user.own(key) == null);
      if (takesIt && needsIt.test(user)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a higher source has left this value without effect. That is allowed, because a higher
   * source cannot remove a key from a lower one.
   */
  private static boolean isOverruled(WrittenValue setting, Entry entry, String byKey) {
    WrittenValue by = entry.effective(byKey);
    return by != null && by.precedence() < setting.precedence();
  }

  private boolean shapesWaits(String key, Entry entry) {
    return !hasBean(entry) && entry.values().type().keys().contains(key);
  }

  private void checkCap(Entry entry) {
    Duration cap = entry.values().maxDelay();
    Duration delay = entry.values().delay();
    if (cap != null && shapesWaits("max-delay", entry) && cap.compareTo(delay) < 0) {
      settings
          .problems()
          .add(
              "%s is %s, below %s, which is %s."
                  .formatted(
                      entry.place("max-delay"),
                      Durations.text(cap),
                      entry.place("delay"),
                      Durations.text(delay)),
              "Lower the delay, or set " + entry.property("max-delay") + " at least as high.");
    }
  }

  private boolean hasBean(Entry entry) {
    return entry.defaults() != null
        && settings.beans().containsKey(Spelling.canonical(entry.name()));
  }

  private void refuse(WrittenValue setting, String why, String cure) {
    settings.problems().add(setting.place() + " " + why + ".", cure);
  }
}
