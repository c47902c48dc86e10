# Our shots, and what the other board's answers tell us of its fleet.
.include "battleship.inc"

shared  enemy_afloat                    # a bit for each ship
shared  enemy_lengths, SHIP_COUNT
private water_left                      # the squares that can still turn out to be water
private shots_fired

function attack_reset
        enter
        store   zero, enemy_afloat
        store   zero, shots_fired
        movia   r4, enemy_lengths
        movi    r5, 0
        movi    r6, SHIP_COUNT
        call    bytes_fill
        movi    r4, 0
        call    display_decimal
        leave

# The battle begins against a fleet whose special boat is r4 long, or absent if that is 0.
function attack_meet_fleet
        movia   r8, ship_lengths
        movia   r9, enemy_lengths
        movi    r10, DUEL_SIZE * DUEL_SIZE
        sub     r10, r10, r4
        stb     r4, SPECIAL(r9)
        addi    r11, r8, SPECIAL
1:      ldbu    r12, 0(r8)
        stb     r12, 0(r9)
        sub     r10, r10, r12
        addi    r8, r8, 1
        addi    r9, r9, 1
        bne     r8, r11, 1b
        store   r10, water_left
        cmpne   r8, r4, zero
        slli    r8, r8, SPECIAL
        ori     r8, r8, (1 << SPECIAL) - 1
        store   r8, enemy_afloat
        ret

# Aims our weapon r4 at the square r5 in steps of r6. Returns 1 in r2 if it is on the grid.
function attack_aim
        enter   r16
        mov     r16, r4
        movi    r4, SPECIAL
        call    fleet_ship
        ldw     r7, SHIP_LENGTH(r2)
        mov     r4, r16
        call    shot_aim
        leave

# Fires the shot that was aimed.
function attack_fire
        enter
        movia   r8, shot
        movia   r9, duel_outbox
        ldw     r10, SHOT_WEAPON(r8)
        stb     r10, FIRE_WEAPON(r9)
        ldbu    r10, SHOT_SQUARES(r8)
        stb     r10, FIRE_SQUARE(r9)
        ldw     r10, SHOT_STEP(r8)
        cmpeqi  r10, r10, DOWN
        stb     r10, FIRE_DOWN(r9)
        movi    r4, MESSAGE_FIRE
        movi    r5, FIRE_BYTES
        call    duel_send
        movi    r4, AWAITING_RESULT
        call    duel_enter
        load    r4, shots_fired
        addi    r4, r4, 1
        store   r4, shots_fired
        call    display_decimal
        leave

# Takes the answer to our shot, of r4 bytes. Returns 0 in r2 if it is impossible.
function attack_on_result
        enter   r16, r17, r18
        movia   r16, duel_inbox
        mov     r17, r4
        load    r8, duel_phase
        cmpeqi  r2, r8, AWAITING_RESULT
        beq     r2, zero, .Lreturn
        ldbu    r4, RESULT_HITS(r16)
        call    enter_hits
        beq     r2, zero, .Lreturn
        movi    r18, RESULT_WRECKS
        br      2f
1:      add     r4, r16, r18
        addi    r18, r18, WRECK_BYTES
        cmpleu  r2, r18, r17
        beq     r2, zero, .Lreturn
        call    enter_wreck
        beq     r2, zero, .Lreturn
2:      bne     r18, r17, 1b
        call    hits_fit_fleet
        beq     r2, zero, .Lreturn

        movia   r4, our_last_shot
        mov     r5, r16
        mov     r6, r17
        call    shot_remember
        call    shot_report
        mov     r4, r16
        mov     r5, r17
        movia   r6, sank
        call    shot_report_wrecks
        movi    r4, THEIR_TURN
        call    duel_next_turn
        movi    r2, 1
.Lreturn:
        leave

# Marks the shot, given a bit in r4 for each hit. Returns 0 in r2 if that is impossible.
routine enter_hits
        enter   r16, r17
        mov     r16, r4
        movia   r4, enemy_marks
        call    shot_fresh
        xor     r8, r2, r16             # the misses
        and     r2, r2, r16
        cmpeq   r17, r2, r16            # only a fresh square can be hit
        load    r9, water_left
1:      andi    r10, r8, 1
        sub     r9, r9, r10
        srli    r8, r8, 1
        bne     r8, zero, 1b
        store   r9, water_left
        cmpge   r9, r9, zero
        and     r17, r17, r9
        movia   r4, enemy_marks
        mov     r5, r16
        call    shot_mark
        mov     r2, r17
        leave

# Marks the sunk ship that is described at r4. Returns 0 in r2 if it is impossible.
routine enter_wreck
        enter   r16, r17, r18, r19, r20, r21
        ldbu    r16, WRECK_SHIP(r4)
        ldbu    r17, WRECK_SQUARE(r4)
        ldbu    r18, WRECK_DOWN(r4)
        cmpltui r8, r16, SHIP_COUNT
        cmpleui r9, r18, 1
        and     r2, r8, r9
        load    r8, enemy_afloat
        srl     r9, r8, r16
        and     r2, r2, r9
        beq     r2, zero, .Lwrong
        sll     r9, r2, r16
        xor     r8, r8, r9
        store   r8, enemy_afloat
        step_from_flag r18
        movia   r8, enemy_lengths
        add     r8, r8, r16
        ldbu    r19, 0(r8)
        mov     r4, r17
        mov     r5, r18
        mov     r6, r19
        call    grid_holds
        beq     r2, zero, .Lwrong

        call    shot_victim
        cmpeq   r20, r2, r16            # then its other squares may be unshot
        movi    r21, 0                  # this shot hit it
1:      movia   r8, enemy_marks
        add     r8, r8, r17
        ldbu    r9, 0(r8)
        cmpeqi  r10, r9, UNSHOT
        and     r10, r10, r20
        cmpeqi  r9, r9, HIT
        or      r9, r9, r10
        beq     r9, zero, .Lwrong
        movi    r9, SUNK
        stb     r9, 0(r8)
        mov     r4, r17
        call    just_hit
        or      r21, r21, r2
        add     r17, r17, r18
        subi    r19, r19, 1
        bne     r19, zero, 1b
        mov     r2, r21
        leave
.Lwrong:
        movi    r2, 0
        leave

# Returns 1 in r2 if the ships afloat can bear all the hits without sinking, otherwise 0.
# So, whatever the other board says, there is always a square left to shoot.
routine hits_fit_fleet
        movi    r2, 0                   # the hits that there is room for
        load    r8, enemy_afloat
        movia   r9, enemy_lengths
1:      andi    r10, r8, 1
        beq     r10, zero, 2f
        ldbu    r10, 0(r9)
        add     r2, r2, r10
        subi    r2, r2, 1
2:      srli    r8, r8, 1
        addi    r9, r9, 1
        bne     r8, zero, 1b
        movia   r8, enemy_marks
        addi    r9, r8, GRID_BYTES
3:      ldbu    r10, 0(r8)
        cmpeqi  r10, r10, HIT
        sub     r2, r2, r10
        addi    r8, r8, 1
        bne     r8, r9, 3b
        cmpge   r2, r2, zero
        ret

# Returns 1 in r2 if this shot hit the square r4, otherwise 0.
routine just_hit
        movia   r8, shot
        ldw     r9, SHOT_COUNT(r8)
        add     r9, r9, r8
1:      ldbu    r10, SHOT_SQUARES(r8)
        ldbu    r11, SHOT_ANSWERS(r8)
        cmpeq   r10, r10, r4
        cmpeqi  r11, r11, HIT
        and     r2, r10, r11
        addi    r8, r8, 1
        bne     r2, zero, 2f
        bne     r8, r9, 1b
2:      ret

        .section .rodata
sank:   .asciz  "You sank the %s.\n"
