package dev.retry.spring.check;

import java.util.BitSet;
import java.util.function.BiConsumer;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Follows a method's operand stack just enough to know which calls have {@code this} as receiver. A
 * call on an injected copy of the bean has the same signature, but does pass the proxy.
 */
final class ThisTracker extends MethodVisitor implements Opcodes {

  private final BiConsumer<String, Boolean> selfCalls;
  private final BitSet holdsThis = new BitSet();
  private int depth;

  /**
   * The consumer gets the called method's name and descriptor, and whether the call is to {@code
   * super}.
   */
  ThisTracker(BiConsumer<String, Boolean> selfCalls) {
    super(SpringAsmInfo.ASM_VERSION);
    this.selfCalls = selfCalls;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    int sizes = Type.getArgumentsAndReturnSizes(descriptor); // The arguments include a receiver.
    grow((opcode == INVOKESTATIC ? 1 : 0) - (sizes >> 2));
    if (opcode != INVOKESTATIC && holdsThis.get(depth)) {
      selfCalls.accept(name + descriptor, opcode == INVOKESPECIAL);
    }
    grow(sizes & 3);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    int sizes = Type.getArgumentsAndReturnSizes(descriptor);
    int captured = (sizes >> 2) - 1;
    grow(-captured);
    for (Object argument : arguments) {
      if (argument instanceof Handle reference && captured > 0 && holdsThis.get(depth)) {
        selfCalls.accept(reference.getName() + reference.getDesc(), false);
      }
    }
    grow(sizes & 3);
  }

  @Override
  public void visitVarInsn(int opcode, int variable) {
    int size = opcode == LLOAD || opcode == DLOAD || opcode == LSTORE || opcode == DSTORE ? 2 : 1;
    grow(opcode <= ALOAD ? size : -size);
    if (opcode == ALOAD && variable == 0) {
      holdsThis.set(depth - 1);
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    int size = Type.getType(descriptor).getSize();
    grow(opcode == GETFIELD || opcode == PUTFIELD ? -1 : 0);
    grow(opcode == GETFIELD || opcode == GETSTATIC ? size : -size);
  }

  @Override
  public void visitInsn(int opcode) {
    grow(
        switch (opcode) {
          case LCONST_0, LCONST_1, DCONST_0, DCONST_1, DUP2, DUP2_X1, DUP2_X2 -> 2;
          case DUP, DUP_X1, DUP_X2, I2L, I2D, F2L, F2D -> 1;
          case NOP,
              SWAP,
              LALOAD,
              DALOAD,
              ARRAYLENGTH,
              INEG,
              LNEG,
              FNEG,
              DNEG,
              I2F,
              L2D,
              F2I,
              D2L,
              I2B,
              I2C,
              I2S ->
              0;
          case POP2, LADD, DADD, LSUB, DSUB, LMUL, DMUL, LDIV, DDIV, LREM, DREM, LAND, LOR, LXOR ->
              -2;
          case IASTORE, FASTORE, AASTORE, BASTORE, CASTORE, SASTORE, LCMP, DCMPL, DCMPG -> -3;
          case LASTORE, DASTORE -> -4;
          // After a return or a throw, the next frame corrects the depth.
          default -> opcode <= FCONST_2 ? 1 : -1;
        });
  }

  @Override
  public void visitLdcInsn(Object value) {
    grow(value instanceof Long || value instanceof Double ? 2 : 1);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    grow(opcode == NEWARRAY ? 0 : 1);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    grow(opcode == NEW ? 1 : 0);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    grow(1 - dimensions);
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    grow(opcode == GOTO ? 0 : opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE ? -2 : -1);
  }

  /** Every branch target has a frame, which says how deep the stack is there. */
  @Override
  public void visitFrame(int type, int locals, Object[] local, int entries, Object[] stack) {
    int slots = 0;
    for (int i = 0; i < entries; i++) {
      slots += LONG.equals(stack[i]) || DOUBLE.equals(stack[i]) ? 2 : 1;
    }
    grow(slots - depth);
  }

  private void grow(int slots) {
    if (slots > 0) {
      holdsThis.clear(depth, depth + slots);
    }
    depth = Math.max(0, depth + slots);
  }
}
