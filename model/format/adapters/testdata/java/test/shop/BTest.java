package shop;

import java.nio.file.*;
import org.junit.jupiter.api.*;

class BTest {
    @Test
    void works() throws Exception {
        Files.writeString(Path.of("ran.txt"), "shop.BTest\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Assertions.assertEquals(-1, Calc.sign(-1));
    }
}
