package dev.retry.durable.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.internal.json.ArgumentCodec;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("unused") // Only the signatures matter.
class ArgumentsTest {

  static class Animal {
    public String name = "a";
  }

  static class Dog extends Animal {}

  record Zoo(List<Animal> animals, Optional<Animal> mascot) {}

  record Job(String id, List<Runnable> steps) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Card.class, name = "card"),
    @JsonSubTypes.Type(value = Cash.class, name = "cash")
  })
  interface Payment {}

  record Card(String number) implements Payment {}

  record Cash() implements Payment {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface ByClass {}

  record Loads(Map<String, Class<?>> types) {}

  record Sku(@JsonValue String code) {}

  public static final class Hidden {
    private final String secret;

    public Hidden(String secret) {
      this.secret = secret;
    }
  }

  static final class Ambiguous {
    Ambiguous(int a, int b) {}

    Ambiguous(long a, long b) {}
  }

  static class Loop {
    public Loop next = this;
  }

  abstract static class Generic<T> {
    void generic(T value, List<T> values) {}
  }

  static class Methods extends Generic<Card> {
    void values(
        BigDecimal a,
        double b,
        long c,
        OffsetDateTime d,
        ZonedDateTime e,
        Duration f,
        byte[] g,
        String h) {}

    void objects(Payment a, List<Payment> b, Set<UUID> c, Map<Integer, Sku> d, Hidden e, Card f) {}

    void text(String value) {}

    void sql(Date a, Timestamp b) {}

    void set(Set<String> value) {}

    void animal(Animal value) {}

    void zoo(Zoo value) {}

    void any(Map<String, Object> value) {}

    void loop(Loop value) {}

    void stream(InputStream value) {}

    void job(Job value) {}

    void byClass(ByClass value) {}

    void loads(Loads value) {}

    void ambiguous(Ambiguous value) {}

    void thread(Thread value) {}

    void key(Map<Animal, String> value) {}
  }

  private static ArgumentCodec of(String method) {
    return new ArgumentCodec(
        BeanMethod.allOf(Methods.class).stream()
            .filter(beanMethod -> beanMethod.methodName().equals(method))
            .findAny()
            .orElseThrow());
  }

  private static void check(String method) {
    var problems = new Problems();
    of(method).check(problems);
    problems.throwIfAny();
  }

  /** Through a row that is written, read and written again. */
  private static Object[] roundTrip(String method, Object... values) throws IOException {
    check(method);
    CallRecord row = CallRecord.read(Db.row(of(method).write(values)).getBytes(UTF_8));
    return of(method).read(CallRecord.read(CallRecord.read(row.write()).write()).arguments());
  }

  @Test
  void numbersOffsetsAndZonesComeBackExactly() throws IOException {
    Object[] values = {
      new BigDecimal("0.12345678901234567890123400"),
      -0.0,
      Long.MAX_VALUE,
      OffsetDateTime.parse("2026-03-01T10:00:00.123456789+05:30"),
      ZonedDateTime.parse("2026-10-25T02:30+01:00[Europe/Berlin]"),
      Duration.ofNanos(1),
      new byte[] {0, -1},
      null
    };
    assertThat(roundTrip("values", values)).isEqualTo(values);
  }

  @Test
  void ordinaryObjectsComeBackWhole() throws IOException {
    Object[] values = {
      new Card("1"),
      List.of(new Cash(), new Card("2")),
      Set.of(UUID.randomUUID()),
      Map.of(1, new Sku("x")),
      new Hidden("s"),
      null
    };
    Object[] copies = roundTrip("objects", values);
    assertThat(copies).startsWith(Arrays.copyOf(values, 4));
    assertThat(((Hidden) copies[4]).secret).isEqualTo("s");
    assertThat(roundTrip("generic", new Card("1"), List.of(new Card("2"))))
        .containsExactly(new Card("1"), List.of(new Card("2")));
  }

  @Test
  void aSetKeepsItsOrder() throws IOException {
    assertThat((Set<?>) roundTrip("set", new LinkedHashSet<>(List.of("c", "a", "b")))[0])
        .hasToString("[c, a, b]");
  }

  @Test
  void aSqlDateKeepsItsDayWestOfGreenwichAndATimestampItsNanoseconds() throws IOException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      Object[] values = {
        Date.valueOf("2026-03-01"), Timestamp.valueOf("2026-03-01 10:00:00.123456789")
      };
      assertThat(roundTrip("sql", values)).isEqualTo(values);
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void anyTextComesBackAsItWas() throws IOException {
    var random = new Random(7);
    for (int i = 0; i < 200; i++) {
      var text = new StringBuilder();
      random
          .ints(random.nextInt(40), 0, i % 2 == 0 ? 128 : 0x10000)
          .forEach(c -> text.append((char) c));
      assertThat(roundTrip("text", text.toString())).containsExactly(text.toString());
    }
  }

  private static void assertRefused(String method, Object value, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> of(method).write(new Object[] {value}))
        .withMessageContainingAll("Methods." + method + " was not stored", why);
  }

  @Test
  void whatWouldComeBackAsAnotherClassIsRefusedAtAnyDepth() {
    assertRefused("animal", new Dog(), "Dog would come back as " + Animal.class.getName());
    assertRefused(
        "zoo",
        new Zoo(List.of(new Animal(), new Dog()), Optional.empty()),
        "Dog at .animals[] would");
    assertRefused("zoo", new Zoo(List.of(), Optional.of(new Dog())), "Dog at .mascot.get() would");
    assertRefused(
        "any", Map.of("id", 1L), "java.lang.Long at [] would come back as java.lang.Integer");
    assertRefused(
        "any",
        Map.of("id", 1L, "count", 2, "time", Long.MAX_VALUE),
        "java.lang.Long at [] would come back as java.lang.Integer");
    assertRefused("any", Map.of("card", new Card("1")), "would come back as java.util.Map");
    assertRefused("loop", new Loop(), "cannot be written as JSON");
  }

  @ParameterizedTest
  @CsvSource({
    "stream, java.io.InputStream is abstract",
    "job, java.lang.Runnable is abstract",
    "byClass, ByClass is refused",
    "loads, no class to load",
    "ambiguous, Ambiguous has no constructor",
    "thread, is refused",
    "key, is refused"
  })
  void aTypeThatCannotBeReadIsFoundAtStartUp(String method, String why) {
    assertThatThrownBy(() -> check(method))
        .hasMessageContainingAll("Methods." + method, "parameter 1", why);
  }
}
