<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>3.5.16</version>
    <relativePath/>
  </parent>

  <groupId>example</groupId>
  <artifactId>on-spring-retry</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Two applications on spring-retry, whose tests must pass before and after the recipe</description>

  <modules>
    <module>clients</module>
    <module>shop</module>
    <module>warehouse</module>
  </modules>

  <properties>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
    <maven.test.redirectTestOutputToFile>true</maven.test.redirectTestOutputToFile>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-aop</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
