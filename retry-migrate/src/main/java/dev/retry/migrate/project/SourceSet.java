package dev.retry.migrate.project;

import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.SettingsFile;
import dev.retry.migrate.source.SettingsFile.Document;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The main code or the tests of one module, with their resources. */
public final class SourceSet {

  /** Marks a class that starts Spring Boot or its auto-configuration. */
  private static final Pattern APPLICATION =
      Pattern.compile(
          "@(?:[\\w.]+\\.)?(?:SpringBootApplication|EnableAutoConfiguration)\\b"
              + "|\\bSpringApplication\\s*\\.run\\(|\\bnew\\s+SpringApplication(?:Builder)?\\(");

  private static final Pattern INLINE_SETTING =
      Pattern.compile("\"([\\w-]++\\.[\\w.-]++) *= *([^\"\\n]++)\"");

  private final BuildModule module;
  private final boolean isTest;
  private boolean isApplication;
  private final List<Document> inlineSettings = new ArrayList<>();
  private final List<CodeFile> code = new ArrayList<>();
  final List<SettingsFile> settings = new ArrayList<>();
  final List<SourceSet> classPath = new ArrayList<>();

  SourceSet(BuildModule module, boolean isTest) {
    this.module = module;
    this.isTest = isTest;
  }

  public BuildModule module() {
    return module;
  }

  public boolean isTest() {
    return isTest;
  }

  /** Returns a directory such as {@code shop/src/main/}. */
  public String directory() {
    return module.directory() + (isTest ? "src/test/" : "src/main/");
  }

  public List<CodeFile> code() {
    return code;
  }

  /** Returns all YAML and properties files, those of profiles too. */
  public List<SettingsFile> settings() {
    return settings;
  }

  /** Returns, for each test that has any, its texts of the form "some.key=value". */
  public List<Document> inlineSettings() {
    return inlineSettings;
  }

  void add(CodeFile file) {
    code.add(file);
    isApplication |= !isTest && file.matches(APPLICATION);
    Map<String, String> pairs = new LinkedHashMap<>();
    if (isTest) {
      INLINE_SETTING
          .matcher(file.code())
          .results()
          .forEach(pair -> pairs.put(pair.group(1), pair.group(2).strip()));
    }
    if (!pairs.isEmpty()) {
      inlineSettings.add(new Document(pairs));
    }
  }

  /** Returns the source sets that this one runs with, in their order and starting with itself. */
  public List<SourceSet> classPath() {
    return classPath;
  }

  public boolean sees(SourceSet other) {
    return classPath.contains(other);
  }

  public boolean isApplication() {
    return isApplication;
  }

  /**
   * Returns the files that Spring Boot reads in every profile, by their names on the class path. Of
   * several files with one name it reads only the first, so a test's file hides the main one.
   */
  public Map<String, SettingsFile> visibleSettings() {
    Map<String, SettingsFile> visible = new LinkedHashMap<>();
    for (SourceSet set : classPath) {
      for (SettingsFile file : set.settings) {
        String name = file.path().replaceFirst("^(.*/)?src/\\w+/resources/", "");
        if (name.equals(file.path())) {
          name = file.path().replaceFirst(".*?((config/)?[^/]+)$", "$1");
        }
        if (name.matches("(config/)?application\\.(ya?ml|properties)")) {
          visible.putIfAbsent(name, file);
        }
      }
    }
    return visible;
  }
}
