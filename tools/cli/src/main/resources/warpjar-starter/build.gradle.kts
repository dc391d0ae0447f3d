plugins {
    application
    id("dev.warpjar") version "@version@"
}

warpjar {
    packageName = "com.example"
    bindings = 2
    // Findings and coverage then name the lines of the source.
    nvccArgs.add("-lineinfo")
    coverage = true
}

dependencies {
    implementation(platform("dev.warpjar:warpjar-bom:@version@"))
    implementation("dev.warpjar:warpjar-api")
    runtimeOnly("dev.warpjar:warpjar-backend-ffm")
    // For production, remove this, so that a missing driver is an error.
    runtimeOnly("dev.warpjar:warpjar-backend-fake")
    testImplementation("dev.warpjar:warpjar-junit")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

application {
    mainClass = "com.example.Main"
    applicationDefaultJvmArgs = listOf("--enable-native-access=ALL-UNNAMED")
}

tasks.test {
    useJUnitPlatform()
    jvmArgs("--enable-native-access=ALL-UNNAMED")
    testLogging.setExceptionFormat("full")
}
