package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.JavaFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The places where a retried method uses spring-retry's context only to count its attempts, which
 * {@code Retries.currentAttempt()} can do too.
 *
 * @param variables the declarations of local variables that hold the context for those uses alone
 */
public record RetryCountReads(List<MatchResult> variables, List<Use> uses) {

  /** A span of the code, and its replacement, in which {@code %s} is the current attempt. */
  public record Use(int start, int end, String replacement) {}

  private static final String LOOK_UP = "RetrySynchronizationManager\\s*\\.getContext\\(\\)";
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?:final\\s+)?\\b(?:RetryContext|var)\\s+(\\w+)\\s*=\\s*" + LOOK_UP + "\\s*;");

  public static RetryCountReads in(DeclaredMethod method) {
    var counts = new RetryCountReads(new ArrayList<>(), new ArrayList<>(usesOf(LOOK_UP, method)));
    for (MatchResult variable : find(VARIABLE, method)) {
      String name = variable.group(1);
      List<Use> uses = usesOf(name, method);
      if (find(Pattern.compile("\\b" + name + "\\b"), method).size() == uses.size() + 1) {
        counts.variables.add(variable);
        counts.uses.addAll(uses);
      }
    }
    return counts;
  }

  /** Returns how many of the method's look-ups of the context go away. */
  static int lookUpsReplacedIn(DeclaredMethod method) {
    return usesOf(LOOK_UP, method).size() + in(method).variables.size();
  }

  private static List<Use> usesOf(String context, DeclaredMethod method) {
    Pattern use =
        Pattern.compile(
            "(?<![\\w.])(?:%1$s|(?:Objects\\s*\\.)?requireNonNull\\(\\s*%1$s\\s*\\))\\s*(?:([!=])=\\s*null\\b|\\.getRetryCount\\(\\))"
                .formatted(context));
    Pattern optional =
        Pattern.compile(
            "(?<![\\w.])Optional\\s*\\.ofNullable\\(\\s*%s\\s*\\)\\s*\\.map\\(\\s*(?:RetryContext::getRetryCount|(\\w+)\\s*->\\s*\\1\\.getRetryCount\\(\\)(\\s*\\+\\s*1)?)\\s*\\)"
                .formatted(context));
    Stream<Use> inOptionals =
        find(optional, method).stream()
            .map(
                found ->
                    new Use(
                        found.start(),
                        found.end(),
                        "Optional.of(%s).filter(attemptNumber -> attemptNumber > 0)"
                            + (found.group(2) == null
                                ? ".map(attemptNumber -> attemptNumber - 1)"
                                : "")));
    Stream<Use> plain =
        find(use, method).stream()
            .map(
                found ->
                    new Use(
                        found.start(),
                        found.end(),
                        found.group(1) == null ? "(%s - 1)" : "%s " + found.group(1) + "= 0"));
    return Stream.concat(plain, inOptionals).toList();
  }

  private static List<MatchResult> find(Pattern pattern, DeclaredMethod method) {
    JavaFile file = method.file();
    return pattern
        .matcher(file.code())
        .region(file.start(method.tree()), file.end(method.tree()))
        .results()
        .toList();
  }
}
