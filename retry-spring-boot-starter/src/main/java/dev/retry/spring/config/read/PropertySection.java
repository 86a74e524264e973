package dev.retry.spring.config.read;

import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.WrittenValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Collects what all sources write under one prefix, and picks the value of each key that wins. */
final class PropertySection {

  final String name;
  final String prefix;
  final Problems problems = new Problems();
  private final Map<SettingKey, List<RawProperty>> offersByKey = new LinkedHashMap<>();

  PropertySection(String name, String prefix) {
    this.name = name;
    this.prefix = prefix;
  }

  /** Adds a property. Those of the highest source must come first. */
  void offer(SettingKey key, RawProperty property) {
    offersByKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(property);
  }

  /** Returns the winning value of each key that has one, given the values that are inherited. */
  Map<SettingKey, WrittenValue> winners(Map<SettingKey, WrittenValue> inherited) {
    Map<SettingKey, WrittenValue> winners = new LinkedHashMap<>();
    offersByKey.forEach(
        (key, offers) -> {
          WrittenValue winner = winner(key, offers, inherited.get(key));
          if (winner != null) {
            winners.put(key, winner);
          }
        });
    return winners;
  }

  /**
   * Returns the value of the highest source that has one. All items of a list come from that one
   * source.
   */
  private @Nullable WrittenValue winner(
      SettingKey key, List<RawProperty> offers, @Nullable WrittenValue inherited) {
    Map<Integer, RawProperty> items = new TreeMap<>();
    RawProperty first = null;
    for (RawProperty offer : offers) {
      if ((first != null && first.precedence() < offer.precedence())
          || isNoValue(key, offer, offers, inherited)) {
        continue;
      }
      if (offer.index() >= 0 && !key.isList()) {
        problems.add(offer.place() + " is a list.", key.cure());
        continue;
      }
      first = first == null ? offer : first;
      RawProperty twin = items.putIfAbsent(offer.index(), offer);
      if (twin != null && !twin.text().equals(offer.text())) {
        problems.add(
            twin.place() + " and " + offer.place() + " are one key with two values.",
            "Remove one of the two.");
      }
    }
    if (first == null) {
      return null;
    }
    String text = items.values().stream().map(RawProperty::text).collect(Collectors.joining(","));
    if (key.isList()) {
      text =
          text.equals("[]") ? "" : String.join(",", StringUtils.tokenizeToStringArray(text, ","));
    }
    var setting = new WrittenValue(text, prefix + key.name(), first.origin(), first.precedence());
    if (items.values().stream().anyMatch(item -> item.form() == RawProperty.Form.UNRESOLVED)) {
      problems.add(setting.cannotBe("a placeholder in it has no value"), key.cure());
      return null;
    }
    return setting;
  }

  /**
   * An empty text counts as no value, so it never erases the value of a lower source. The exception
   * is a list that one file both sets under the defaults and leaves empty in an entry.
   */
  private static boolean isNoValue(
      SettingKey key,
      RawProperty offer,
      List<RawProperty> offers,
      @Nullable WrittenValue inherited) {
    if (!offer.text().isEmpty() || (key.isList() && offer.form() == RawProperty.Form.EMPTY_LIST)) {
      return false;
    }
    return !key.isList()
        || offer.form() != RawProperty.Form.LITERAL
        || offers.size() > 1
        || inherited == null
        || inherited.precedence() != offer.precedence();
  }
}
