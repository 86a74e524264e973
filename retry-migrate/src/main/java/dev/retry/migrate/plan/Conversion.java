package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.openrewrite.java.tree.J;

/**
 * The plan for one family of classes.
 *
 * @param unreachable the methods whose annotation never worked, each with the modifier that is why
 * @param throwsExhausted whether other code expects {@code ExhaustedRetryException} where no
 *     recovery method fits, so that the fallbacks must throw it
 */
public record Conversion(
    Family family,
    List<RetrySite> sites,
    Map<DeclaredMethod, String> unreachable,
    boolean throwsExhausted) {

  Conversion throwingExhausted() {
    return new Conversion(family, sites, unreachable, true);
  }

  public boolean needsFallback(RetrySite site) {
    return site.recovers() || (throwsExhausted && site.fallback() != null);
  }

  /**
   * Returns the retried methods, their overrides, and the private methods beside them that no
   * recovery calls.
   */
  public List<DeclaredMethod> methodsInAttempts() {
    List<DeclaredMethod> covered = sites.stream().flatMap(RetrySite::coveredMethods).toList();
    List<DeclaredMethod> retried =
        family.members().stream()
            .flatMap(type -> type.methods().stream())
            .filter(method -> covered.stream().anyMatch(method::overrides))
            .toList();
    Stream<DeclaredMethod> helpers =
        retried.stream()
            .map(DeclaredMethod::owner)
            .distinct()
            .flatMap(type -> type.methods().stream())
            .filter(method -> method.has(J.Modifier.Type.Private))
            .filter(method -> !mayRunInRecovery(method, new HashSet<>()));
    return Stream.concat(retried.stream(), helpers).distinct().toList();
  }

  private boolean mayRunInRecovery(DeclaredMethod method, Set<DeclaredMethod> seen) {
    return family.methodsWith(SpringRetry.RECOVER).stream().anyMatch(method::overrides)
        || (seen.add(method)
            && method.owner().methods().stream()
                .filter(caller -> caller.mentions(method.name()))
                .anyMatch(caller -> mayRunInRecovery(caller, seen)));
  }
}
