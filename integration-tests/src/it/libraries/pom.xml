<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>libraries</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>
    Two kernel libraries, each with an area named kernels, and a program that uses both.
    After an edit, lock them again with: mvn package -Dwarpjar.lock
  </description>

  <modules>
    <module>ramp</module>
    <module>square</module>
    <module>program</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <warpjar.version>0.2.0</warpjar.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
      <version>${warpjar.version}</version>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <compilerArgs>
              <arg>-Xlint:all</arg>
              <arg>-Werror</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <groupId>dev.warpjar</groupId>
          <artifactId>warpjar-maven-plugin</artifactId>
          <version>${warpjar.version}</version>
          <configuration>
            <packageName>com.example.${project.artifactId}</packageName>
            <tiers>sm_75</tiers>
            <cubins>sm_80,sm_90</cubins>
            <lockCubins>false</lockCubins>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>compile</goal>
                <goal>testCompile</goal>
                <goal>check</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
