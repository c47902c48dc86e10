# Drawing the grids.
.include "battleship.inc"

.equ INTACT, SUNK + 1                   # a further look: one of our ships, not hit here

# Draws the solo game's grid, with the fleet hidden.
function view_solo
        enter   r16
        call    draw_columns
        say     "\n"
        movi    r16, 0
1:      mov     r4, r16
        movia   r5, own_marks
        movi    r6, 0
        call    draw_row
        say     "\n"
        addi    r16, r16, 1
        cmplti  r8, r16, SOLO_SIZE
        bne     r8, zero, 1b
        leave

# Draws our fleet and the enemy's waters side by side.
function view_duel
        enter   r16
        say     "  Your fleet                 Enemy waters\n"
        call    draw_columns
        say     "     "
        call    draw_columns
        say     "\n"
        movi    r16, 0
1:      mov     r4, r16
        movia   r5, own_marks
        movia   r6, fleet_map
        call    draw_row
        say     "      "
        mov     r4, r16
        movia   r5, enemy_marks
        movi    r6, 0
        call    draw_row
        say     "\n"
        addi    r16, r16, 1
        cmplti  r8, r16, DUEL_SIZE
        bne     r8, zero, 1b
        leave

routine draw_columns
        enter
        say     "  1 2 3 4 5 6 7 8"
        load    r8, grid_size
        cmpeqi  r8, r8, SOLO_SIZE
        bne     r8, zero, 1f
        say     " 9 10"
1:      leave

# Draws row r4 of the marks at r5. If r6 is not 0, it is the map of the ships to show.
routine draw_row
        enter   r16, r17, r18, r19, r20
        slli    r16, r4, ROW_SHIFT      # the square, up to r17
        load    r17, grid_size
        add     r17, r17, r16
        mov     r18, r5
        mov     r19, r6
        addi    r4, r4, 'A'
        call    console_put
        movia   r20, plain_looks
        load    r8, option_colour
        beq     r8, zero, 1f
        movia   r20, colour_looks
1:      add     r8, r18, r16
        ldbu    r8, 0(r8)
        bne     r8, zero, 2f
        beq     r19, zero, 2f
        add     r9, r19, r16
        ldbu    r9, 0(r9)
        beq     r9, zero, 2f
        movi    r8, INTACT
2:      slli    r8, r8, 2
        add     r8, r8, r20
        ldw     r4, 0(r8)
        call    console_print
        addi    r16, r16, 1
        bne     r16, r17, 1b
        leave

# How a square is drawn: unshot, water, hit, sunk and intact.
        .section .rodata
        .align  2
plain_looks:
        string_pointer " ."
        string_pointer " W"
        string_pointer " H"
        string_pointer " S"
        string_pointer " #"
colour_looks:
        string_pointer " ."
        string_pointer " \033[36mW\033[m"
        string_pointer " \033[1;33mH\033[m"
        string_pointer " \033[1;31mS\033[m"
        string_pointer " \033[32m#\033[m"
