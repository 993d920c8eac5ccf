//! Whatever the source, the compiler gives a sound program or an error at a place in that source.

use blockwave_program::{Instruction, Program};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::compile;

/// Between them they use most of the grammar. Each token has spaces around it.
const SEEDS: [&str; 3] = [
    "struct P { float x , y = 1 ; __host__ __device__ P operator + ( const P & o ) const { return { x + o . x , y } ; } } ; \
     template < class T , int N = 2 > __global__ void k ( T * a , P p ) { __shared__ T s [ N ] [ 4 ] ; int i = threadIdx . x ; \
     for ( int j = 0 ; j < N ; j ++ ) s [ j ] [ i ] += ( p + p ) . x * a [ i ] ; __syncthreads ( ) ; atomicAdd ( a , i ? 1 : s [ 0 ] [ 0 ] ) ; } \
     int main ( ) { float * a ; cudaMalloc ( & a , sizeof ( * a ) ) ; k < float > <<< dim3 ( 1 , 2 ) , 4 >>> ( a , P { } ) ; }",
    "namespace n { enum class E : char { a , b = 3 } ; union U { int i ; float f ; } ; } using n :: U ; typedef int ( * F ) ( int ) ; \
     class C { int * p ; public : explicit C ( int n ) : p ( new int [ n ] ) { } ~ C ( ) { delete [ ] p ; } operator bool ( ) const { return p ; } } ; \
     template < class ... T > auto sum ( T ... t ) { return ( t + ... ) ; } constexpr int f ( int n ) { return n ? n * f ( n - 1 ) : 1 ; } \
     int main ( int c , char * * ) { static int a [ f ( 2 ) ] = { 1 } ; int v [ c ] ; C o ( 1 ) ; F g = [ ] ( int x ) { return x ; } ; \
     for ( auto & e : a ) switch ( e ) { case 1 : goto end ; default : continue ; } do v [ 0 ] = sum ( 1 , 2.5f ) ; while ( ! o ) ; end : return [ & ] { return g ( c ) ; } ( ) ; }",
    "\n#define A( x , ... ) x ## 1 + B ( __VA_ARGS__ ) \n#define B( y ) sizeof # y \n#if defined ( A ) && 1 << 2 > 3u \n int n1 ; \n#elif 0 \n#error no \n#else \n#endif \n int main ( ) { return A ( n , \"s\" 'c' ) ; } \n#undef A \n",
];

fn tokens(seed: &'static str) -> Vec<&'static str> {
    seed.split(' ').filter(|it| !it.is_empty()).collect()
}

/// A seed with a few tokens dropped, replaced or put in.
fn mutant() -> impl Strategy<Value = String> {
    let words: Vec<&str> = SEEDS
        .into_iter()
        .flat_map(tokens)
        .chain(["\\\n", "\n#", "é", "0x", "\"", "/*"])
        .collect();
    let edits = proptest::collection::vec(
        (
            any::<Index>(),
            0..2usize,
            proptest::option::of(select(words)),
        ),
        1..4,
    );
    (select(&SEEDS[..]), edits).prop_map(|(seed, edits)| {
        let mut tokens = tokens(seed);
        for (position, dropped, added) in edits {
            let position = position.index(tokens.len());
            tokens.splice(position..position + dropped, added);
        }
        tokens.join(" ")
    })
}

fn assert_sound(program: &Program) {
    for function in &program.functions {
        let writable = function.registers - function.constants.len() as u16;
        for mut instruction in program.code[function.entry as usize..function.end as usize]
            .iter()
            .copied()
        {
            instruction.each_operand(|register| assert!(*register < function.registers));
            assert!(
                instruction
                    .result()
                    .is_none_or(|register| register < writable)
            );
            if let Instruction::Jump { target } | Instruction::Branch { target, .. } = instruction {
                assert!((function.entry..function.end).contains(&target));
            }
        }
    }
}

#[test]
fn the_seeds_compile() {
    for seed in SEEDS {
        assert_sound(&compile(seed).expect(seed));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(13), failure_persistence: None, max_shrink_iters: 50, ..Config::default() })]

    #[test]
    fn no_source_breaks_the_compiler(source in mutant()) {
        match compile(&source) {
            Ok(program) => assert_sound(&program),
            Err(error) => {
                prop_assert_eq!(error.file, "main.cu");
                prop_assert_eq!(source.lines().nth(error.line as usize - 1), Some(error.source_line.as_str()));
            }
        }
    }
}
