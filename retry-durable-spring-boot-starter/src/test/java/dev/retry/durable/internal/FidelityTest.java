package dev.retry.durable.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonProperty.Access;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retry.Outcome;
import dev.retry.durable.fixture.Warnings;
import dev.retry.durable.internal.json.ArgumentCodec;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Arguments arrive as they were sent, or one warning names the field. */
@SuppressWarnings("unused") // Only the signatures and fields matter.
class FidelityTest {

  @RegisterExtension final Warnings warnings = new Warnings();

  static class Invoice {
    @JsonProperty(access = Access.READ_ONLY)
    String number;

    @JsonProperty(access = Access.READ_ONLY)
    public int getLength() {
      return 7;
    }
  }

  record Receipt(@JsonProperty(access = Access.READ_ONLY) String number, int total) {}

  interface Labelled {}

  record Label(String text) implements Labelled {}

  static class Parcel {
    @JsonProperty(access = Access.READ_ONLY)
    Labelled label = null;
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(value = Pending.class, name = "pending"))
  interface Status {}

  /** What Kotlin compiles {@code object Pending : Status { var polls = 0 }} to. */
  @kotlin.Metadata
  static final class Pending implements Status {
    public static final Pending INSTANCE = new Pending();
    private static int polls;

    private Pending() {}

    public int getPolls() {
      return polls;
    }

    public void setPolls(int value) {
      polls = value;
    }
  }

  static class Account {
    private String number = "";

    public String getNumber() {
      return "****" + number.substring(Math.max(0, number.length() - 4));
    }
  }

  record Price(long cents) {
    Price {
      cents *= 100;
    }
  }

  record Basket(Map<String, List<Price>> prices) {}

  static class Login {
    @JsonProperty(access = Access.WRITE_ONLY)
    String password;
  }

  static class Exempt {
    transient String cache;
    @JsonIgnore String session;
    String token;

    @JsonIgnore
    public String getToken() {
      return token;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Only its fields are compared.
  record Ordinary(
      HashSet<String> tags,
      Map<UUID, Optional<Label>> labels,
      Set<Exempt> plain,
      int[] sizes,
      AtomicInteger count,
      Pattern pattern,
      Instant at,
      double ratio,
      Outcome outcome,
      URI link) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Customer(@JsonAlias("mail") String email) {}

  static class Methods {
    void readOnly(Invoice invoice, Receipt receipt) {}

    void parcel(Parcel parcel) {}

    void tree(JsonNode tree, ObjectNode object) {}

    void status(Status status, List<Status> more, Pending exact) {}

    void account(Account account, Login login) {}

    void basket(Basket basket) {}

    void quiet(Exempt exempt, Ordinary ordinary) {}

    void nested(Object value) {}

    void customers(List<Customer> customers) {}
  }

  private static ArgumentCodec codec(String name) {
    var codec =
        new ArgumentCodec(
            BeanMethod.allOf(Methods.class).stream()
                .filter(method -> method.methodName().equals(name))
                .findAny()
                .orElseThrow());
    var problems = new Problems();
    codec.check(problems);
    problems.throwIfAny();
    return codec;
  }

  private static Object[] sent(String method, Object... values) throws IOException {
    ArgumentCodec codec = codec(method);
    codec.write(values);
    return codec.read(codec.write(values));
  }

  @Test
  void aReadOnlyPropertyArrives() throws IOException {
    var invoice = new Invoice();
    invoice.number = "R-1";
    Object[] copies = sent("readOnly", invoice, new Receipt("R-2", 5));
    assertThat(((Invoice) copies[0]).number).isEqualTo("R-1");
    assertThat(copies[1]).isEqualTo(new Receipt("R-2", 5));
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aReadOnlyPropertyThatJsonCannotReadIsWarnedOfAndNotRefused() throws IOException {
    var parcel = new Parcel();
    parcel.label = new Label("fragile");
    assertThat(((Parcel) sent("parcel", parcel)[0]).label).isNull();
    assertThat(warnings.all).singleElement().asString().contains("parcel.label");
  }

  @Test
  void aTreeKeepsItsDigitsAndItsDoubles() throws IOException {
    ObjectNode tree =
        JsonNodeFactory.instance
            .objectNode()
            .put("amount", new BigDecimal("12345678901234567.89"))
            .put("ratio", 0.5)
            .putNull("none");
    tree.putArray("parts").add(1).add("a").add(true).addObject().put("tiny", 1e-300);
    assertThat(sent("tree", tree, tree)).containsExactly(tree, tree);
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void aKotlinObjectArrivesAsTheSingletonAndIsNotChangedByTheRow() throws IOException {
    Object[] copies =
        sent(
            "status",
            Pending.INSTANCE,
            List.of(Pending.INSTANCE, Pending.INSTANCE),
            Pending.INSTANCE);
    assertThat(copies)
        .containsExactly(
            Pending.INSTANCE, List.of(Pending.INSTANCE, Pending.INSTANCE), Pending.INSTANCE);
    assertThat(
            codec("status")
                .read("[{\"@type\":\"pending\"},[],{\"@type\":\"pending\",\"polls\":9}]"))
        .containsExactly(Pending.INSTANCE, List.of(), Pending.INSTANCE);
    assertThat(Pending.INSTANCE.getPolls()).isZero();
    assertThat(warnings.all).isEmpty();
  }

  @Test
  void oneWarningNamesAMaskedAndAnUnwrittenFieldButNotTheirValues() throws IOException {
    var account = new Account();
    account.number = "DE893000";
    var login = new Login();
    login.password = "hunter2";
    sent("account", account, login);
    assertThat(warnings.all)
        .singleElement()
        .asString()
        .contains("Methods.account", "account.number, login.password")
        .doesNotContain("3000", "hunter2");
  }

  @Test
  void aConstructorThatConvertsIsFoundAtAnyDepth() throws IOException {
    sent("basket", new Basket(Map.of("secret", List.of(new Price(5)))));
    assertThat(warnings.all)
        .singleElement()
        .asString()
        .contains("basket.prices[][].cents")
        .doesNotContain("500", "secret");
  }

  @Test
  void ignoredFieldsAndOrdinaryValuesRaiseNoWarning() throws IOException {
    var exempt = new Exempt();
    exempt.cache = "a";
    exempt.session = "b";
    exempt.token = "c";
    var tags = new HashSet<String>(4096);
    tags.addAll(List.of("red", "green", "blue", "black", "white"));
    sent(
        "quiet",
        exempt,
        new Ordinary(
            tags,
            Map.of(UUID.randomUUID(), Optional.of(new Label("x"))),
            Set.of(exempt, new Exempt()),
            new int[] {1},
            new AtomicInteger(3),
            Pattern.compile("a+"),
            Instant.now(),
            Double.NaN,
            Outcome.SUCCESS,
            URI.create("urn:a")));
    assertThat(warnings.all).isEmpty();
  }

  private static Object nested(int depth) {
    Object value = "core";
    for (int i = 0; i < depth; i++) {
      value = List.of(value);
    }
    return value;
  }

  @Test
  void anArgumentThatIsTooDeepForARowIsRefused() throws IOException {
    assertThat(sent("nested", nested(998))).hasSize(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sent("nested", nested(999)))
        .withMessageContainingAll("Methods.nested was not stored", "nesting depth");
  }

  @Test
  void anObjectOfAnotherApplicationIsWarnedOfOnceButAChangedClassIsNot() throws IOException {
    ArgumentCodec codec = codec("customers");
    codec.read("[[{\"email\":\"a\",\"gone\":1}]]");
    codec.read("[[{\"mail\":\"a\"}]]");
    codec.read("[[{}]]");
    assertThat(warnings.all).isEmpty();
    codec.read("[[{\"sku\":\"secret\"}]]");
    codec.read("[[{\"sku\":\"secret\"}]]");
    assertThat(warnings.all)
        .singleElement()
        .asString()
        .contains("Methods.customers", "Customer", "retry.durable.table")
        .doesNotContain("secret");
  }
}
