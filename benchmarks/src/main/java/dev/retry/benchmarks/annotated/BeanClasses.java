package dev.retry.benchmarks.annotated;

import dev.retry.benchmarks.contest.Contestant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.util.FileSystemUtils;

/**
 * A class for every bean, because Spring caches what it learns about a class. They are files on
 * disk, because Retry's start-up checks read the class files of annotated beans.
 */
public final class BeanClasses implements AutoCloseable {

  private static final String PACKAGE = "beans";
  private static final int BEANS_PER_SERVICE = 20;
  private static final int COUNT = 2000;

  private final Path directory = Files.createTempDirectory("retry-beans");

  /** One class in twenty is a {@link Service} with the contestant's annotation. */
  public BeanClasses(Contestant contestant) throws IOException {
    var service = new ClassReader(Service.annotatedFor(contestant).getName());
    var bystander = new ClassReader(Bystander.class.getName());
    Files.createDirectory(directory.resolve(PACKAGE));
    for (int i = 0; i < COUNT; i++) {
      String name = PACKAGE + "/Bean" + i;
      byte[] copy = copy(i % BEANS_PER_SERVICE == 0 ? service : bystander, name);
      Files.write(directory.resolve(name + ".class"), copy);
    }
  }

  /** Loads them, through a loader that reads the {@link #directory}. */
  public static List<Class<?>> load(ClassLoader loader) throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      classes.add(loader.loadClass(PACKAGE + ".Bean" + i));
    }
    return classes;
  }

  public Path directory() {
    return directory;
  }

  @Override
  public void close() throws IOException {
    FileSystemUtils.deleteRecursively(directory);
  }

  /** A top-level copy of a class whose code never names the class itself. */
  private static byte[] copy(ClassReader template, String renamed) {
    var writer = new ClassWriter(0);
    template.accept(
        new ClassVisitor(SpringAsmInfo.ASM_VERSION, writer) {
          @Override
          public void visit(
              int version, int access, String name, String signature, String base, String[] roles) {
            super.visit(version, access, renamed, signature, base, roles);
          }

          @Override
          public void visitNestHost(String host) {}

          @Override
          public void visitInnerClass(String name, String outer, String inner, int access) {}
        },
        ClassReader.SKIP_DEBUG);
    return writer.toByteArray();
  }

  /** A bean with no annotation, whose methods every contestant has to look through. */
  static class Bystander {
    public void create(String name) {}

    public void read(long id) {}

    public void update(long id, String name) {}

    public void delete(long id) {}

    public void list() {}
  }
}
