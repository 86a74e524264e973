package dev.retry.migrate.plan;

import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the recipe does to a project.
 *
 * @param left the families that stay on spring-retry, each with the reason
 */
public record Plan(
    List<Conversion> conversions, Map<Family, String> left, List<NamedPolicy> policies) {

  /** A policy with its name and all places that use it. */
  public record NamedPolicy(String name, OldPolicy policy, List<RetrySite> sites) {}

  public static Plan of(Project project) {
    List<Family> families = Family.allIn(project);
    var surroundings = new Surroundings(project, families);
    var listeners = new ListenerBeans(project);
    List<Conversion> conversions = new ArrayList<>();
    Map<Family, String> left = new LinkedHashMap<>();
    for (Family family : families) {
      try {
        Conversion conversion = FamilyReader.read(project, family, listeners);
        surroundings.check(conversion);
        conversions.add(
            surroundings.expectExhausted(conversion) ? conversion.throwingExhausted() : conversion);
      } catch (NotConvertible reason) {
        left.put(family, String.valueOf(reason.getMessage()));
      }
    }
    List<RetrySite> sites = conversions.stream().flatMap(one -> one.sites().stream()).toList();
    return new Plan(conversions, left, new PolicyNames(project).assign(sites));
  }

  public List<RetrySite> sites() {
    return conversions.stream().flatMap(conversion -> conversion.sites().stream()).toList();
  }

  public String nameOf(RetrySite site) {
    return policies.stream()
        .filter(named -> named.sites().contains(site))
        .findFirst()
        .orElseThrow()
        .name();
  }

  /** Returns the policies of all the code that a source set runs with. */
  public List<NamedPolicy> policiesFor(Project project, SourceSet set) {
    return policies.stream()
        .filter(
            named ->
                named.sites().stream()
                    .anyMatch(site -> set.sees(project.homeOf(site.owner().file()))))
        .toList();
  }
}
